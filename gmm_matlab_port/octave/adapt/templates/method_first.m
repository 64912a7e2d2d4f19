function varargout = NAME(varargin)
%NAME Calls the user's file of this name, unless the first argument is an object with such a method.

if nargin > 0 && isobject(varargin{1}) && all(ismember({'port_number', 'NAME'}, methods(varargin{1})))
    [varargout{1:nargout}] = port_call([class(varargin{1}), '.NAME'], varargin{:});
elseif IS_FUNCTION
    [varargout{1:nargout}] = port_own_NAME(varargin{:});
else
    evalin('caller', 'port_own_NAME;');
end
end
