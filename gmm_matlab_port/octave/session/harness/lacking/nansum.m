function total = nansum(X, varargin)
%NANSUM The sum without NaN.

total = port_reduction('sum', X, varargin{:}, 'omitnan');
end
