function Y = pagetranspose(X)
%PAGETRANSPOSE The transpose of each page.

Y = permute(X, [2, 1, 3:ndims(X)]);
end
