function middle = port_median(X, varargin)
%PORT_MEDIAN median. Octave's sum of two integers can overflow, and its options differ by version.

if isfloat(X) && ~isempty(X) && (nargin == 1 || isscalar(varargin{end}))
    middle = median(X, varargin{:});
    return
end
along = varargin(~strcmp(varargin, 'omitnan') & ~strcmp(varargin, 'includenan'));
middle = port_quantile(X, 0.5, along{:});
if ~any(strcmp(varargin, 'omitnan'))
    middle(port_reduction('any', isnan(X), along{:})) = NaN;
end
middle = cast(middle, class(X));
end
