function varargout = port_fprintf(varargin)
%PORT_FPRINTF fprintf, with MATLAB's text for a fraction under %d.

first = 1 + (nargin > 1 && isnumeric(varargin{1}));
[varargout{1:nargout}] = fprintf(varargin{1:first - 1}, port_formats(varargin(first:end)){:});
end
