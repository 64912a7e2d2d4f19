function middle = port_nanmedian(X, varargin)
%PORT_NANMEDIAN The median without NaN.

middle = port_quantile(X, 0.5, varargin{:});
end
