function count = port_width(X)
%PORT_WIDTH The number of columns.

count = size(X, 2);
end
