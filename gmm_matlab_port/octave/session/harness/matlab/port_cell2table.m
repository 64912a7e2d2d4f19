function T = port_cell2table(names, varargin)
%PORT_CELL2TABLE A variable for each column of a cell. Rows of numbers of one length are stacked.

parts = struct(port_array2table(names, varargin{:}));
for place = 1:numel(parts.variables)
    cells = parts.variables{place};
    is_row = cellfun(@(value) (isnumeric(value) || islogical(value)) && isrow(value), cells);
    if all(is_row) && isscalar(unique(cellfun('numel', cells)))
        parts.variables{place} = vertcat(cells{:});
    end
end
T = port_frame(parts);
end
