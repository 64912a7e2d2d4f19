function average = port_nanmean(X, varargin)
%PORT_NANMEAN The mean without NaN.

average = port_reduction('sum', port_floats(X), varargin{:}, 'omitnan') ./ port_reduction('sum', ~isnan(X), varargin{:});
end
