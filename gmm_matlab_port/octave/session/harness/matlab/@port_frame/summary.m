function summary(T)
%SUMMARY Print each variable's size and class, and the least, middle and greatest of its numbers.

printf('\nVariables:\n\n');
for place = 1:numel(T.names)
    values = T.variables{place};
    printf('    %s: %dx%d %s\n\n', T.names{place}, size(values), class(values));
    if isnumeric(values)
        figures = {'Min', min(values); 'Median', port_nanmedian(values); 'Max', max(values); 'NumMissing', sum(isnan(values))};
        figures(:, 2) = cellfun(@(row) num2str(row, 5), figures(:, 2), 'UniformOutput', false);
        printf('        Values:\n\n');
        printf('            %-12s%s\n', figures(1:3 + any(isnan(values(:))), :)'{:});
        printf('\n');
    end
end
end
