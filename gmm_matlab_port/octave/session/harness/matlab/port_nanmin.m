function varargout = port_nanmin(varargin)
%PORT_NANMIN The same as min, which leaves out NaN too.

[varargout{1:max(nargout, 1)}] = port_reduction('min', varargin{:});
end
