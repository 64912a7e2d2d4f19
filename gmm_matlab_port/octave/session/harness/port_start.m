function port_start()
%PORT_START Make Octave behave as a fresh MATLAB does, and then serve Python.

for name = {'backtrace', 'Octave:shadowed-function', 'Octave:function-name-clash', ...
        'Octave:possible-matlab-short-circuit', 'Octave:gnuplot-graphics', ...
        'Octave:legacy-function', 'Octave:deprecated-function', 'Octave:num-to-str'}
    warning('off', name{1});
end
more('off');
crash_dumps_octave_core(false);
confirm_recursive_rmdir(false);
if exist('__mfile_encoding__', 'builtin')
    __mfile_encoding__('utf-8');  % Of the adapted files, whatever the system's own is.
end
for name = {'statistics', 'image'}
    if ~isempty(pkg('list', name{1}))
        pkg('load', name{1});
    end
end
for name = {'audiowrite', 'copyfile', 'imwrite', 'movefile', 'which'}
    originals.(name{1}) = str2func(name{1});  % A handle outlasts the stand-in that hides its file.
end
port_store('originals', originals);
libraries = path();
folder = getenv('GMM_PORT_FOLDER');
addpath(fullfile(folder, 'stand_ins'), fullfile(folder, 'graphics'));
port_exchange('result', {libraries, path()});
end
