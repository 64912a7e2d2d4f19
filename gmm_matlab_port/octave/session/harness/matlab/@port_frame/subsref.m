function value = subsref(T, steps)
%SUBSREF T.x, T.Properties, T(rows, variables) and T{rows, variables}.

if strcmp(steps(1).type, '.') && strcmp(steps(1).subs, 'Properties')
    port_require(isscalar(steps) || any(strcmp(steps(2).subs, {'VariableNames', 'RowNames'})), 'such property of a table');
    value = struct('VariableNames', {T.names}, 'RowNames', {T.row_names});
elseif strcmp(steps(1).type, '.')
    value = T.variables{port_places(steps(1).subs, T.names)};
else
    port_require(numel(steps(1).subs) == 2, 'index of a table but rows and variables');
    [chosen, wanted] = steps(1).subs{:};
    chosen = port_places(chosen, T.row_names, size(T, 1));
    wanted = port_places(wanted, T.names);
    T.names = T.names(wanted);
    T.variables = cellfun(@(variable) variable(chosen, :), T.variables(wanted), 'UniformOutput', false);
    if ~isempty(T.row_names)
        T.row_names = T.row_names(chosen);
    end
    value = T;
    if strcmp(steps(1).type, '{}')
        is_cell = cellfun('isclass', T.variables, 'cell');
        assert(all(is_cell) || ~any(is_cell), 'MATLAB:table:ExtractDataIncompatibleTypeError', ...
            'Text and numbers cannot be joined in one array. Choose the variables of one kind.');
        value = [T.variables{:}];
    end
end
for step = steps(2:end)
    port_require(~iscell(value) || step.type(1) ~= '{' || isscalar(value(step.subs{:})), 'such list of a table''s cells');
    value = subsref(value, step);
end
end
