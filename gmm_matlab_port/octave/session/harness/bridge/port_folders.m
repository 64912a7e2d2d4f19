function folders = port_folders()
%PORT_FOLDERS Where Octave looks for functions, in order.

folders = [{pwd()}, strsplit(path(), pathsep())];
end
