function T = port_readtable(file, varargin)
%PORT_READTABLE readtable, by the port's reader. Text is always read into cells.

port_require(ischar(file) && iscellstr(varargin(1:2:end)), 'readtable with these arguments');
names = regexprep(varargin(1:2:end), {'^HeaderLines$', '^PreserveVariableNames$'}, {'NumHeaderLines', 'VariableNamingRule'}, 'ignorecase');
pairs = [names(:)'; varargin(2:2:end)(:)'];
for place = find(strcmpi(pairs(1, :), 'VariableNamingRule') & ~cellfun('ischar', pairs(2, :)))(:)'
    pairs{2, place} = merge(logical(pairs{2, place}), 'preserve', 'modify');
end
pairs(:, strcmpi(names, 'TextType') | strcmpi(names, 'FileType')) = [];
T = port_call('readtable', port_found(file, {'', '.txt', '.csv', '.xlsx', '.xls'}), 'VariableNamingRule', 'modify', pairs{:});
end
