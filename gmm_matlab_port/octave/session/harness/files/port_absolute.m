function words = port_absolute(words)
%PORT_ABSOLUTE Make each path in these arguments absolute, so that it outlasts a change of folder.

for place = find(cellfun('ischar', words) & ~cellfun('isempty', words) & ~strncmp(words, '-', 1))(:)'
    paths = tilde_expand(ostrsplit(words{place}, pathsep(), true));
    words{place} = strjoin(cellfun(@make_absolute_filename, paths, 'UniformOutput', false), pathsep());
end
end
