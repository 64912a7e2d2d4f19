function Q = port_quantile(X, p, along = port_first_axis(X))
%PORT_QUANTILE quantile, without NaN. A whole number above 1 asks for so many, evenly spaced.

if isscalar(p) && p > 1 && p == fix(p)
    p = (1:p) / (p + 1);
end
port_require(all(p >= 0 & p <= 1) && (isscalar(along) || strcmp(along, 'all')), 'quantile with these arguments');
shape = size(X, 1:max(ndims(X), along(1) * isnumeric(along)));
if ischar(along) || (nargin < 3 && (isvector(X) || isequal(shape, [0, 0])))
    Q = reshape(port_quantile(X(:), p, 1), merge(ischar(along), [numel(p), 1], size(p)));
    return
end
order = [along, 1:along - 1, along + 1:numel(shape)];
sorted = sort(reshape(permute(port_floats(X), order), shape(along), prod(shape(order(2:end)))), 1);
counts = sum(~isnan(sorted), 1);
sorted(end + 1, :) = NaN;
places = max(min(p(:) .* counts + 0.5, counts), 1);
starts = rows(sorted) * (0:columns(sorted) - 1);
[low, high] = deal(reshape(sorted(floor(places) + starts), size(places)), reshape(sorted(ceil(places) + starts), size(places)));
Q = merge(low == high, low, (1 - mod(places, 1)) .* low + mod(places, 1) .* high);
Q = ipermute(reshape(Q, [numel(p), shape(order(2:end))]), order);
end
