function varargout = port_splitapply(f, varargin)
%PORT_SPLITAPPLY Apply F to each group: of rows if the groups are a column, and else of columns.

groups = varargin{end};
along = 2 - iscolumn(groups);
data = varargin(1:end - 1);
port_require(isvector(groups) && all(cellfun('size', data, along) == numel(groups)), ...
    'splitapply with groups of another length than the data');
port_require(isequal(unique(groups(~isnan(groups)))(:)', 1:max(groups)), 'splitapply with empty groups');
results = cell(max(groups), max(nargout, 1));
for group = 1:max(groups)
    index = repmat({':'}, 1, max(cellfun('ndims', data)));
    index{along} = groups == group;
    parts = cellfun(@(X) X(index{:}), data, 'UniformOutput', false);
    [results{group, :}] = f(parts{:});
end
port_require(all(cellfun('size', results(:), along) == 1), 'splitapply with several results for a group');
varargout = cellfun(@(column) cat(along, column{:}), num2cell(results, 1), 'UniformOutput', false);
end
