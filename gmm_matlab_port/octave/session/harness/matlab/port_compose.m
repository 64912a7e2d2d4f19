function texts = port_compose(format, values, varargin)
%PORT_COMPOSE A cell with a text for each value, or for each row if FORMAT takes a whole row.

port_require(nargin == 2 && isnumeric(values) && ismatrix(values), 'compose but of one matrix of numbers');
count = nnz(strrep(format, '%%', '') == '%');
port_require(count == 1 || count == columns(values), 'compose with this number of values');
if count == 1
    parts = num2cell(values);
else
    parts = num2cell(values, 2);
end
texts = cellfun(@(part) port_sprintf(format, part), parts, 'UniformOutput', false);
end
