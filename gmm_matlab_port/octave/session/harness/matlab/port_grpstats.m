function varargout = port_grpstats(X, groups, wanted)
%PORT_GRPSTATS grpstats, for one grouping variable. NaN is left out.

if nargin < 3 || isempty(wanted)
    wanted = {'mean', 'sem', 'numel', 'gname'};
elseif ~iscell(wanted)
    wanted = {wanted};
end
if isrow(X)
    X = X(:);
end
if nargin < 2 || isempty(groups)
    groups = ones(rows(X), 1);
end
port_require(~iscell(groups) || iscellstr(groups), 'grpstats with several grouping variables');
[codes, names] = port_grp2idx(groups);
assert(numel(codes) == rows(X), 'grpstats: there must be one group for each row.');
known = struct('mean', @mean, 'median', @median, 'std', @std, 'var', @var, 'sum', @sum, ...
    'numel', @numel, 'min', @(x) min([x; NaN]), 'max', @(x) max([x; NaN]), ...
    'range', @(x) max([x; NaN]) - min([x; NaN]), 'sem', @(x) std(x) / sqrt(numel(x)));
for place = 1:max(nargout, 1)
    statistic = wanted{place};
    if strcmp(statistic, 'gname')
        varargout{place} = names;
        continue
    elseif ischar(statistic)
        port_require(isfield(known, statistic), ['grpstats with ''', statistic, '''']);
        statistic = @(x) known.(statistic)(x(~isnan(x))(:));
    end
    [group, column] = ndgrid(1:numel(names), 1:columns(X));
    varargout{place} = arrayfun(@(g, c) statistic(double(X(codes == g, c))), group, column);
end
end
