function count = port_height(X)
%PORT_HEIGHT The number of rows.

count = size(X, 1);
end
