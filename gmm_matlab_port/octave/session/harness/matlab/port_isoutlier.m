function [is_outlier, low, high, centre] = port_isoutlier(X, varargin)
%PORT_ISOUTLIER Find the values far from their column's 'median' or 'mean'.

X = port_floats(X);
along = port_first_axis(X);
method = 'median';
if ~isempty(varargin) && any(strcmpi(varargin{1}, {'median', 'mean'}))
    [method, varargin] = deal(lower(varargin{1}), varargin(2:end));
end
factor = port_options('isoutlier', varargin, 'ThresholdFactor', 3).ThresholdFactor;
if strcmp(method, 'mean')
    [centre, spread] = deal(port_nanmean(X, along), port_nanstd(X, 0, along));
else
    centre = port_nanmedian(X, along);
    spread = port_nanmedian(abs(X - centre), along) / (sqrt(2) * erfinv(0.5));
end
[low, high] = deal(centre - factor * spread, centre + factor * spread);
is_outlier = X < low | X > high;
end
