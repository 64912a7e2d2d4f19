function Y = port_pagetranspose(X)
%PORT_PAGETRANSPOSE The transpose of each page.

Y = permute(X, [2, 1, 3:ndims(X)]);
end
