function port_writecell(values, file, varargin)
%PORT_WRITECELL Write each column of cells as a variable of a table, without its name.

port_write('writetable', port_cell2table({''}, values), file, 'WriteVariableNames', false, varargin{:});
end
