function varargout = port_warning(varargin)
%PORT_WARNING warning, where switching all on leaves Octave's own off.

[varargout{1:nargout}] = warning(varargin{:});
if nargin > 0 && strcmpi(varargin{1}, 'on') && (nargin == 1 || strcmpi(varargin{2}, 'all'))
    port_warnings();
end
end
