function [numbers, varargout] = port_xlsread(file, varargin)
%PORT_XLSREAD The block of numbers in a sheet, without the rows and columns of text around it.

port_require(nargout < 2, 'text outputs of xlsread');
files = strcat(file, {'', '.xls', '.xlsx'});
options = {};
for given = varargin(~cellfun('isempty', varargin))
    options = [options, {merge(ischar(given{1}) && any(given{1} == ':'), 'Range', 'Sheet')}, given];
end
numbers = readmatrix([files(isfile(files)), {file}]{1}, options{:});
is_number = ~isnan(numbers);
between = @(has) find(has, 1):find(has, 1, 'last');
numbers = numbers(between(any(is_number, 2)), between(any(is_number, 1)));
end
