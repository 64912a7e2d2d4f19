function varargout = readmatrix(file, varargin)
%READMATRIX Python has another working folder.

[varargout{1:nargout}] = port_call('readmatrix', port_found(file, {'', '.txt', '.csv', '.xlsx'}), varargin{:});
end
