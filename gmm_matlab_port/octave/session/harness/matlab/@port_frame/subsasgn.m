function T = subsasgn(T, steps, value)
%SUBSASGN Set, add or delete variables, rows or entries. New rows are filled with zeros.

T = struct(T);
if strcmp(steps(1).type, '.') && strcmp(steps(1).subs, 'Properties')
    field = {'names', 'row_names'}(strcmp(steps(min(2, end)).subs, {'VariableNames', 'RowNames'}));
    port_require(isscalar(field), 'such property of a table');
    if numel(steps) > 2
        steps(3).subs = {port_places(steps(3).subs{1}, T.(field{1}))};
        value = subsasgn(T.(field{1}), substruct('()', steps(3).subs), cellstr(value));
    end
    T.(field{1}) = cellstr(value);
elseif strcmp(steps(1).type, '.')
    [place, T.names] = port_places(steps(1).subs, T.names);
    T.variables(end + 1:place) = {merge(strcmp(steps(end).type, '{}'), {}, [])};
    if numel(steps) > 1
        variable = [T.variables{place}; resize(T.variables{place}, max(rows(T.variables{1}) - rows(T.variables{place}), 0), max(columns(T.variables{place}), 1))];
        T.variables{place} = subsasgn(variable, steps(2:end), value);
    elseif is_deletion(value)
        [T.names(place), T.variables(place)] = deal({[]});
    else
        T.variables{place} = value;
    end
else
    port_require(isscalar(steps) && numel(steps.subs) == 2, 'such assignment to a table');
    T = with_entries(T, steps.type, steps.subs{:}, value);
end
is_kept = cellfun('ischar', T.names);
[T.names, T.variables] = deal(T.names(is_kept), T.variables(is_kept));
if numel(steps) > 1 || ~strcmp(steps(1).type, '.')
    height = max([0, cellfun('size', T.variables, 1)]);
    T.variables = cellfun(@(variable) resize(variable, height, columns(variable)), T.variables, 'UniformOutput', false);
end
T = port_frame(T);
end

function deletes = is_deletion(value)
deletes = isa(value, 'double') && isequal(size(value), [0, 0]);
end

function T = with_entries(T, type, chosen, wanted, value)
is_every_row = strcmp(chosen, ':');
chosen = port_places(chosen, T.row_names, size(port_frame(T), 1));
[wanted, T.names] = port_places(wanted, T.names);
if is_deletion(value) && is_every_row
    T.names(wanted) = {[]};
    return
elseif is_deletion(value)
    assert(numel(wanted) == numel(T.names), 'MATLAB:table:InvalidEmptyAssignment', 'Delete whole rows, or whole variables.');
    T = struct(subsref(port_frame(T), substruct('()', {setdiff(1:rows(T.variables{1}), chosen), ':'})));
    return
elseif strcmp(type, '()')
    port_require(iscell(value) || isa(value, 'port_frame'), 'assignment to T(...) but of a table or a cell. Use T{...}');
    if iscell(value)
        value = port_cell2table({''}, value);
    end
    parts = struct(value).variables;
elseif isscalar(value)
    parts = {value};
else
    widths = ones(size(T.names));
    widths(1:numel(T.variables)) = cellfun('size', T.variables, 2);
    parts = mat2cell(value, rows(value), widths(wanted));
end
assert(any(numel(parts) == [1, numel(wanted)]), 'MATLAB:table:VariableCountMismatch', 'The numbers of variables differ.');
for place = 1:numel(wanted)
    part = parts{min(place, end)};
    T.variables(end + 1:wanted(place)) = {part([], :)};
    port_require(iscell(part) == iscell(T.variables{wanted(place)}), 'tables that mix text and numbers in a variable');
    T.variables{wanted(place)}(chosen, :) = repmat(part, merge(rows(part) == 1, numel(chosen), 1), 1);
end
end
