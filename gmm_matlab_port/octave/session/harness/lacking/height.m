function count = height(X)
%HEIGHT The number of rows.

count = rows(X);
end
