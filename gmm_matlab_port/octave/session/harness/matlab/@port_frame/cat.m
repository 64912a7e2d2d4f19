function T = cat(along, varargin)
%CAT Join tables side by side, or below each other by the names of their variables. A cell gives rows.

given = varargin(~cellfun(@(part) isequal(size(part), [0, 0]), varargin));
T = [given(cellfun('isobject', given)), varargin(cellfun('isobject', varargin))]{1};
names = T.names;
for place = find(cellfun('iscell', given) & along == 1)(:)'
    given{place} = port_cell2table({''}, given{place}, 'VariableNames', names);
end
port_require(along < 3 && all(cellfun(@(part) isa(part, 'port_frame'), given)), 'joining of a table with other values');
if isempty(given)
    return
end
parts = cellfun(@struct, given);
if along == 2
    T = port_frame(struct('names', {[parts.names]}, 'variables', {[parts.variables]}, 'row_names', {T.row_names}));
    return
end
assert(all(cellfun('numel', {parts.names}) == numel(names)), 'MATLAB:table:vertcat:SizeMismatch', 'The tables must have the same variables.');
pieces = arrayfun(@(part) part.variables(port_places(names, part.names)), parts, 'UniformOutput', false);
variables = cellfun(@vertcat, pieces{:}, 'UniformOutput', false);
T = port_frame(struct('names', {names}, 'variables', {variables}, 'row_names', {vertcat(parts.row_names)}));
end
