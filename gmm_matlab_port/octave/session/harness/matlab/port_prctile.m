function Q = port_prctile(X, percent, varargin)
%PORT_PRCTILE quantile, in percent.

Q = port_quantile(X, percent / 100, varargin{:});
end
