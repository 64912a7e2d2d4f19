function X = port_pageinv(X)
%PORT_PAGEINV The inverse of each page.

port_require(isfloat(X) && all(isfinite(X(:))), 'pageinv but of finite numbers');
for page = 1:prod(size(X)(3:end))
    X(:, :, page) = inv(X(:, :, page));
end
end
