function varargout = readmatrix(file, varargin)
%READMATRIX Python has another working folder, and wants the number of a sheet as an integer.

is_number = cellfun(@isnumeric, varargin);
varargin(is_number) = cellfun(@int32, varargin(is_number), 'UniformOutput', false);
[varargout{1:nargout}] = port_call('readmatrix', port_absolute({file}){1}, varargin{:});
end
