function Q = port_quantile(X, p, varargin)
%PORT_QUANTILE quantile, where a whole number above 1 asks for so many, evenly spaced.

if isscalar(p) && p > 1 && p == fix(p)
    p = (1:p) / (p + 1);
end
if isequal(varargin, {'all'})
    Q = quantile(X(:), p, 1)(:);
else
    Q = quantile(X, p, varargin{:});
end
if isvector(X) && isempty(varargin)
    Q = reshape(Q, size(p));
end
end
