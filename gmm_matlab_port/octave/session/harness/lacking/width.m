function count = width(X)
%WIDTH The number of columns.

count = columns(X);
end
