function T = port_table(names, varargin)
%PORT_TABLE table, given the NAMES of those arguments that are variables of the caller.

is_option = @(value) ischar(value) && any(strcmpi(value, {'VariableNames', 'RowNames', 'Size', 'VariableTypes'}));
count = find([cellfun(is_option, varargin), true], 1) - 1;
options = port_options('table', varargin(count + 1:end), 'VariableNames', [], 'RowNames', {}, 'Size', [], 'VariableTypes', {});
port_require(isempty(options.Size) == isempty(options.VariableTypes), 'table with only one of Size and VariableTypes');
[names, variables] = deal(names(1:count), varargin(1:count));
is_text = cellfun(@(value) ischar(value) && isrow(value), variables);  % It was a "..." text.
variables(is_text) = num2cell(variables(is_text));
for type = options.VariableTypes(:)'
    is_text = any(strcmp(type, {'string', 'cellstr'}));
    port_require(is_text || any(regexp(type{1}, '^(double|single|logical|u?int\d+)$')), ['tables with ', type{1}]);
    variables{end + 1} = repmat(merge(is_text, {''}, cast(0, merge(is_text, 'double', type{1}))), options.Size(1), 1);
    names{end + 1} = '';
end
for place = find(cellfun('isempty', names))(:)'
    names{place} = sprintf('Var%d', place);
end
names = merge(isnumeric(options.VariableNames), names, options.VariableNames);
T = port_frame(struct('names', {names}, 'variables', {variables}, 'row_names', {options.RowNames}));
end
