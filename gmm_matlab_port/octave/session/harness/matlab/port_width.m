function count = port_width(X)
%PORT_WIDTH The number of columns.

count = columns(X);
end
