function joined = port_join(texts, delimiter)
%PORT_JOIN A vector of texts as one text, in a cell.

if nargin < 2
    delimiter = ' ';
end
port_require(iscellstr(texts) && isvector(texts) && ischar(delimiter), 'join but of a vector of texts');
joined = {strjoin(texts(:)', strrep(delimiter, '\', '\\'))};
end
