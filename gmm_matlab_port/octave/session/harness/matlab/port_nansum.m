function total = port_nansum(X, varargin)
%PORT_NANSUM The sum without NaN.

total = port_reduction('sum', X, varargin{:}, 'omitnan');
end
