function T = port_array2table(names, X, varargin)
%PORT_ARRAY2TABLE A variable for each column. By default they are named after X, the first of NAMES.

stem = merge(isempty(names{1}), 'Var', names{1});
names = arrayfun(@(number) sprintf('%s%d', stem, number), 1:columns(X), 'UniformOutput', false);
if isscalar(names) && ~strcmp(stem, 'Var')
    names = {stem};
end
T = port_table(names, num2cell(X, 1){:}, varargin{:});
end
