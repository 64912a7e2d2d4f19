function [numbers, texts, cells] = port_xlsread(file, varargin)
%PORT_XLSREAD The block of numbers in a sheet or a range, the block of texts, and all cells.

is_range = cellfun(@(given) ischar(given) && any(given == ':'), varargin);
sheet = [varargin(~is_range & ~cellfun('isempty', varargin) & ~strcmp(varargin, 'basic')), {1}]{1};
[numbers, texts] = port_call('sheet', port_found(file, {'', '.xls', '.xlsx'}), sheet, [varargin(is_range), {[]}]{1}, nargout > 1);
if nargout > 1
    is_text = ~cellfun('isempty', texts);
    cells = num2cell(numbers);
    cells(is_text) = texts(is_text);
    texts = texts(1:find(any(is_text, 2), 1, 'last'), 1:find(any(is_text, 1), 1, 'last'));
end
between = @(has) find(has, 1):find(has, 1, 'last');
numbers = numbers(between(any(~isnan(numbers), 2)), between(any(~isnan(numbers), 1)));
end
