function G = port_groupsummary(T, keys, statistics = {}, wanted = [])
%PORT_GROUPSUMMARY A row for each group of a table, in order: its count, and statistics without NaN.

port_require(isa(T, 'port_frame') && ~any(port_ismissing(T(:, keys))(:)), 'groupsummary but of a table with no missing groups');
names = T.Properties.VariableNames;
codes = cellfun(@port_findgroups, struct(T(:, keys)).variables, 'UniformOutput', false);
[~, first, groups] = port_unique([codes{:}], 'rows');
G = T(first, keys);
G.GroupCount = accumarray(groups, 1);
if isempty(wanted)
    wanted = setdiff(1:numel(names), port_places(keys, names));
end
for name = names(port_places(wanted, names))
    for statistic = cellstr(statistics)(:)'
        G.([statistic{1}, '_', name{1}]) = port_grpstats(T.(name{1}), groups, statistic{1});
    end
end
end
