function deviation = port_nanstd(varargin)
%PORT_NANSTD The standard deviation without NaN.

deviation = sqrt(port_nanvar(varargin{:}));
end
