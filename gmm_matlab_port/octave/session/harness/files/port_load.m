function [variables, is_text] = port_load(varargin)
%PORT_LOAD Read a file as MATLAB's load does. A file of text gives one variable, named after it.

is_flag = strncmp(varargin, '-', 1);
flags = lower(varargin(is_flag));
words = [varargin(~is_flag), repmat({'matlab.mat'}, 1, all(is_flag))];
[~, stem, ending] = fileparts(words{1});
file = port_found(words{1}, [repmat({'.mat'}, 1, isempty(ending)), {'', '.mat'}]);
fid = fopen(file, 'r');
is_matlabs = strcmp(fread(fid, [1, 6], '*char'), 'MATLAB');
fclose(fid);
if is_matlabs
    variables = port_call('load', file, words(2:end), ismember('-regexp', flags));
else
    variables = builtin('load', file, words{2:end});
end
is_text = ~isstruct(variables);
if is_text
    variables = struct(regexprep(stem, {'\W', '^([^A-Za-z])'}, {'_', 'X$1'}), variables);
end
end
