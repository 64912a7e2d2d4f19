function varargout = port_xlswrite(file, values, sheet = 1, area = 'A1')
%PORT_XLSWRITE Write numbers or cells into a workbook. Its other cells stay.

if nargin == 3 && ischar(sheet) && any(sheet == ':')
    [sheet, area] = deal(1, sheet);
end
if ~iscell(values)
    values = num2cell(values);
end
port_writecell(values, file, 'Sheet', sheet, 'Range', area);
varargout = {true}(1:nargout);
end
