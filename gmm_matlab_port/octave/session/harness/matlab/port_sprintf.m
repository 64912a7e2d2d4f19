function varargout = port_sprintf(varargin)
%PORT_SPRINTF sprintf, with MATLAB's text for a fraction under %d.

[varargout{1:max(nargout, 1)}] = sprintf(port_formats(varargin){:});
end
