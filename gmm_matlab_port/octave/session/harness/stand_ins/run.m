function run(script)
%RUN Run the adapted copy of a script, in the folder of the original.

[copy, folder] = port_call('copy_of', make_absolute_filename(script));
before = cd(folder);
back = onCleanup(@() cd(before));
evalin('caller', sprintf('source(''%s'');', strrep(copy, '''', '''''')));
end
