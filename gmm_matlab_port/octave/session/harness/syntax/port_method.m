function varargout = port_method(object, name, varargin)
%PORT_METHOD Do object.name(...) for several outputs, whether or not the object is a model.

if isa(object, 'gmdistribution')
    [varargout{1:nargout}] = feval(name, object, varargin{:});
elseif isempty(varargin)
    [varargout{1:nargout}] = object.(name);
else
    [varargout{1:nargout}] = object.(name)(varargin{:});
end
end
