function varargout = port_instead(name, corrected, varargin)
%PORT_INSTEAD Do a call of NAME from the user's code, with the CORRECTED function if there is one.
%   Without one, NAME belongs to the statistics package, and is not checked. From here the private
%   stand-ins cannot be seen, so NAME means what it would mean without them.

is_method = nargin > 2 && isobject(varargin{1}) && ~isa(varargin{1}, 'port_handle');
if is_method || any(strcmp(name, port_store('adapted')))
    corrected = name;
elseif isempty(corrected)
    corrected = port_unchecked(name);
end
[varargout{1:nargout}] = feval(corrected, varargin{:});
end
