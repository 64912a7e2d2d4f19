function result = port_tabulate(x)
%PORT_TABULATE tabulate: each value, its count and its percentage. Whole numbers count from 1.

[codes, names, values] = port_grp2idx(x);
counts = accumarray(codes(~isnan(codes)), 1);
if isnumeric(x) && all(values >= 1 & values == fix(values))
    counts = accumarray(double(values), counts);
    [~, names, values] = port_grp2idx(1:numel(counts));
end
numbers = [counts, 100 * counts / sum(counts)];
if nargout == 0
    printf('  Value    Count   Percent\n');
    printf('%7s %8d %9.2f%%\n', [names, num2cell(numbers)]'{:});
elseif isnumeric(x)
    result = [double(values), numbers];
else
    result = [names, num2cell(numbers)];
end
end
