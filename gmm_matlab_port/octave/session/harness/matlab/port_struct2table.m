function T = port_struct2table(S, varargin)
%PORT_STRUCT2TABLE A variable for each field: of one struct with columns, or of a struct for each row.

options = port_options('struct2table', varargin, 'AsArray', ~isscalar(S), 'RowNames', {});
named = {'VariableNames', fieldnames(S), 'RowNames', options.RowNames};
if options.AsArray
    T = port_cell2table({''}, struct2cell(S(:))', named{:});
else
    T = port_frame(struct('names', {fieldnames(S)}, 'variables', {struct2cell(S)}, 'row_names', {options.RowNames}));
end
end
