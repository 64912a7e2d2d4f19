function found = port_contains(texts, patterns, varargin)
%PORT_CONTAINS Whether a text, or each text of a cell, has any of the patterns in it.

texts = merge(iscell(texts), texts, {texts});
patterns = merge(iscell(patterns), patterns, {patterns});
if port_options('contains', varargin, 'IgnoreCase', false).IgnoreCase
    [texts, patterns] = deal(lower(texts), lower(patterns));
end
found = false(size(texts));
for pattern = patterns(:)'
    found |= isempty(pattern{1}) | ~cellfun('isempty', strfind(texts, pattern{1}));
end
end
