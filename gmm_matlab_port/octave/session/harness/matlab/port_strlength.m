function lengths = port_strlength(texts)
%PORT_STRLENGTH The number of characters in a text, or in each text of a cell.

lengths = cellfun(@(text) nnz(text < 128 | text >= 192), merge(iscell(texts), texts, {texts}));
end
