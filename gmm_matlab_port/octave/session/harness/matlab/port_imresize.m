function picture = port_imresize(picture, scale, method, varargin)
%PORT_IMRESIZE Resize by a factor or to a size. The kernel is widened where the picture shrinks.

if nargin < 3
    method = 'bicubic';
end
kernels = struct('nearest', @(x) x >= -0.5 & x < 0.5, 'bilinear', @(x) max(1 - abs(x), 0), ...
    'bicubic', @(x) (abs(x) <= 1) .* polyval([1.5, -2.5, 0, 1], abs(x)) ...
    + (abs(x) > 1 & abs(x) <= 2) .* polyval([-0.5, 2.5, -4, 2], abs(x)));
port_require(nargin < 4 && isfield(kernels, method) && isnumeric(picture) && all(scale > 0), ...
    'imresize with these arguments');
if isscalar(scale)
    [sizes, scale] = deal(ceil(scale * size(picture)(1:2)), [scale, scale]);
else
    [sizes, scale] = deal(scale, scale ./ size(picture)(1:2));
end
[~, order] = sort(scale);
for along = order
    old = size(picture, along);
    narrow = merge(strcmp(method, 'nearest'), 1, min(scale(along), 1));
    centres = ((1:sizes(along))' - 0.5) / scale(along) + 0.5;
    places = floor(centres) + (-ceil(2 / narrow):ceil(2 / narrow) + 1);
    weights = double(kernels.(method)(narrow * (centres - places)));
    mirrored = [1:old, old:-1:1](mod(places - 1, 2 * old) + 1);
    mixing = sparse(repmat((1:sizes(along))', 1, columns(places)), mirrored, weights ./ sum(weights, 2), sizes(along), old);
    axes_ = [along, 3 - along, 3:ndims(picture)];
    turned = permute(double(picture), axes_);
    turned = reshape(full(mixing * turned(:, :)), [sizes(along), size(turned)(2:end)]);
    picture = cast(ipermute(turned, axes_), class(picture));
end
end
