function writematrix(values, file, varargin)
%WRITEMATRIX Write numbers as plain text.

port_require(nargin > 1 && ~isempty(regexp(file, '[.](csv|txt|dat)$')), 'writematrix but for plain text');
delimiter = port_options('writematrix', varargin, 'Delimiter', ',').Delimiter;
named = struct('comma', ',', 'space', ' ', 'tab', '\t', 'semi', ';', 'bar', '|');
if isfield(named, delimiter)
    delimiter = named.(delimiter);
end
dlmwrite(file, values, 'delimiter', delimiter, 'precision', 15);
end
