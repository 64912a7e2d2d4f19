function [codes, names, levels] = port_grp2idx(groups)
%PORT_GRP2IDX grp2idx: numbers are sorted, texts keep the order in which they appear.

is_text = ischar(groups) || iscell(groups);
if is_text
    labels = cellstr(groups)(:);
    is_known = ~cellfun('isempty', labels);
else
    labels = groups(:);
    is_known = ~isnan(labels);
end
codes = NaN(size(labels));
[levels, ~, codes(is_known)] = port_unique(labels(is_known), merge(is_text, 'stable', 'sorted'));
names = levels;
if ~is_text
    names = arrayfun(@num2str, levels, 'UniformOutput', false);
elseif ischar(groups)
    levels = char(levels);
end
end
