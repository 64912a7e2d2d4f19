function parts = port_split(texts, delimiters)
%PORT_SPLIT The parts of a text, as a column. A column of texts gives a row for each.

texts = merge(iscell(texts), texts, {texts});
port_require(iscolumn(texts), 'split of a row or a matrix of texts');
if nargin < 2
    parts = regexp(texts, '\s+', 'split');
else
    delimiters = strrep(merge(iscell(delimiters), delimiters, {delimiters}), '\', '\\');
    parts = cellfun(@(text) strsplit(text, delimiters, 'CollapseDelimiters', false), texts, 'UniformOutput', false);
end
parts = vertcat(parts{:});
if isscalar(texts)
    parts = parts';
end
end
