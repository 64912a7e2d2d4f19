function varargout = size(T, varargin)
%SIZE The number of rows, and of variables.

height = max([0, cellfun('size', T.variables, 1)]);
[varargout{1:max(nargout, 1)}] = size(sparse(height, numel(T.names)), varargin{:});
end
