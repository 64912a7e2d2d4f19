function varargout = port_draws(name, varargin)
%PORT_DRAWS Do rand or randn: from the preview if the arguments are plain sizes, and else in Python.

values = [];
if nargin == 1
    values = port_ahead(name, [1, 1]);
elseif all(cellfun('isclass', varargin, 'double') & cellfun('numel', varargin) == 1)
    sizes = [varargin{[1:end, ones(1, nargin == 2)]}];
    if all(sizes >= 1 & sizes == fix(sizes))
        values = port_ahead(name, sizes);
    end
end
if isempty(values)
    [varargout{1:nargout}] = port_call(name, varargin{:});
else
    varargout = {values};
end
end
