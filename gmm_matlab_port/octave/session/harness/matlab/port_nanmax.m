function varargout = port_nanmax(varargin)
%PORT_NANMAX The same as max, which leaves out NaN too.

[varargout{1:max(nargout, 1)}] = port_reduction('max', varargin{:});
end
