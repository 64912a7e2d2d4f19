function varargout = NAME(varargin)
%NAME Calls the user's file of this name, unless the first argument is an object with such a method.

if nargin > 0 && isobject(varargin{1}) && all(ismember({'port_number', 'NAME'}, methods(varargin{1})))
    [varargout{1:nargout}] = port_call([class(varargin{1}), '.NAME'], varargin{:});
elseif IS_FUNCTION
    [varargout{1:nargout}] = COPY(varargin{:});
else
    evalin('caller', 'COPY;');
end
end
