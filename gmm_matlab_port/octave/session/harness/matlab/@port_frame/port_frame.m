function T = port_frame(parts)
%PORT_FRAME MATLAB's table, from a struct of its names, its variables and any row_names.
%   The class has a name of its own, so that Octave's packages keep their table.

names = cellstr(parts.names)(:)';
variables = parts.variables(:)';
row_names = parts.row_names(:);
assert(isempty(row_names) || iscellstr(row_names), 'MATLAB:table:InvalidRowNames', 'RowNames must be a cell of texts.');
assert(numel(names) == numel(variables) && numel(unique(names)) == numel(names), ...
    'MATLAB:table:IncorrectNumberOfVarNames', 'A table needs one name for each variable, and each name once.');
heights = [cellfun('size', variables, 1), rows(row_names)(~isempty(row_names))];
assert(all(diff(heights) == 0), 'MATLAB:table:UnequalVarLengths', 'All variables of a table must have the same number of rows.');
port_require(~any(cellfun('isobject', variables)) && all(cellfun('ndims', variables) == 2), 'tables with such a variable');
T = class(struct('names', {names}, 'variables', {variables}, 'row_names', {row_names}), 'port_frame');
end
