function file = port_found(name, endings = {''})
%PORT_FOUND The absolute path of a file to read: with one of these ENDINGS, here or on the path.

candidates = strcat(tilde_expand(name), endings);
files = [cellfun(@make_absolute_filename, candidates, 'UniformOutput', false), ...
    cellfun(@file_in_loadpath, candidates, 'UniformOutput', false)];
files = files(cellfun(@(file) ischar(file) && isfile(file), files));
if isempty(files)
    error('MATLAB:load:couldNotReadFile', 'There is no file ''%s'' in %s or on the path.', name, pwd());
end
file = files{1};
end
