function average = nanmean(X, varargin)
%NANMEAN The mean without NaN.

average = port_reduction('sum', X, varargin{:}, 'omitnan') ./ port_reduction('sum', ~isnan(X), varargin{:});
end
