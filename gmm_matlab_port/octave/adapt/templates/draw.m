function varargout = NAME(varargin)
%NAME Draw from the preview if the arguments are plain sizes, and else in Python.

values = [];
if nargin == 0
    values = port_ahead('NAME', [1, 1]);
elseif all(cellfun('isclass', varargin, 'double') & cellfun('numel', varargin) == 1)
    sizes = [varargin{:}, varargin{nargin == 1}];
    if all(sizes >= 1 & sizes == fix(sizes))
        values = port_ahead('NAME', sizes);
    end
end
if isempty(values)
    [varargout{1:nargout}] = port_call('NAME', varargin{:});
else
    varargout = {values};
end
end
