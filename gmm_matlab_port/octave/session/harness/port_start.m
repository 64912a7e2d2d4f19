function port_start()
%PORT_START Make Octave behave as a fresh MATLAB does, and then serve Python.

[folder, harness] = deal(getenv('GMM_PORT_FOLDER'), getenv('GMM_PORT_HARNESS'));
addpath(fullfile(harness, {'bridge', 'syntax', 'graphics', 'files', 'matlab'}){:});
states = warning();
port_store('silent', {states(strcmp({states.state}, 'off')).identifier});
port_warnings();
more('off');
crash_dumps_octave_core(false);
confirm_recursive_rmdir(false);
missing_function_hook('');  % It would advise to install Octave's packages.
if exist('__mfile_encoding__', 'builtin')
    __mfile_encoding__('utf-8');  % Of the adapted files, whatever the system's own is.
end
without_packages = strsplit(path(), pathsep());
for name = {'statistics', 'image', 'signal'}
    if ~isempty(pkg('list', name{1}))
        pkg('load', name{1});
    end
end
libraries = strsplit(path(), pathsep());
% Octave lists the packages' files, since Python cannot see into a container or a snap.
packaged = cellfun(@readdir, setdiff(libraries, without_packages), 'UniformOutput', false);
for name = {'audiowrite', 'copyfile', 'imwrite', 'movefile', 'pkg', 'which'}
    originals.(name{1}) = str2func(name{1});  % A handle outlasts the stand-in that hides its file.
end
port_store('originals', originals);
addpath(fullfile(folder, 'supplied'), '-end');
addpath(fullfile(harness, 'stand_ins'), fullfile(folder, 'stand_ins'), fullfile(folder, 'graphics'));
port_exchange('result', {strjoin(libraries, pathsep()), path(), strjoin(vertcat({}, packaged{:})', '/')});
end
