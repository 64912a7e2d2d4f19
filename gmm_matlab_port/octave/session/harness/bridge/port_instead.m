function varargout = port_instead(name, supplied, varargin)
%PORT_INSTEAD Do a call of NAME from the user's code, with the SUPPLIED function if there is one.
%   Without one, NAME belongs to one of Octave's packages, and is not checked. From here the private
%   stand-ins cannot be seen, so NAME means what it would mean without them.

is_method = nargin > 2 && isobject(varargin{1}) && any(strcmp(name, methods(varargin{1})));
if is_method || any(strcmp(name, port_store('adapted')))
    supplied = name;
elseif isempty(supplied)
    supplied = port_unchecked(name);
end
[varargout{1:nargout}] = feval(supplied, varargin{:});
end
