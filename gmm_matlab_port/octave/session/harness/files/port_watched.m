function varargout = port_watched(name, varargin)
%PORT_WATCHED Call one of Octave's functions that change files or read the clock, and tell Python.

texts = varargin(cellfun('ischar', varargin));
switch name
    case {'toc', 'cputime', 'gettimeofday', 'time'}
        if nargout > 0 || ~strcmp(name, 'toc')  % Otherwise it would only print the time.
            [varargout{1:max(nargout, 1)}] = original(name, varargin{:});
            varargout{1} = varargout{1} + port_call('clock');
        end
        return
    case 'fopen'
        if numel(texts) > 1 && any(ismember(lower(texts{2}), 'wa+'))
            changes(texts(1), false);
        end
    case '__mkdir__'
        changes({fullfile(texts{:})}, false);
    case {'unlink', 'rename'}
        changes(texts, true);
    case 'rmdir'
        changes([texts(1), {canonicalize_file_name(tilde_expand(texts{1}))}], true);
    case {'copyfile', 'movefile'}
        sources = glob(varargin{1})';
        changes(varargin(2), false);
        if isfolder(varargin{2})
            targets = fullfile(varargin{2}, regexprep(sources, '.*[/\\](?=.)', ''));
            changes(cellstr(targets), true);
            changes(cellstr(targets), false);
        end
        if strcmp(name, 'movefile')
            changes([sources, varargin(2)(~isfolder(varargin{2}))], true);
        end
    case 'diary'
        changes([texts, {'diary'}], false);
    otherwise
        changes(texts, false);
end
[varargout{1:nargout}] = original(name, varargin{:});
end

function varargout = original(name, varargin)
if isfield(port_store('originals'), name)
    [varargout{1:nargout}] = feval(port_store('originals').(name), varargin{:});
else
    [varargout{1:nargout}] = builtin(name, varargin{:});
end
end

function changes(paths, removes)
% The path is joined and not shortened, since link/.. need not be the folder that has the link.
for path = tilde_expand(paths(~cellfun('isempty', paths)))(:)'
    port_call('changes', merge(is_absolute_filename(path{1}), path{1}, [pwd(), '/', path{1}]), removes);
end
end
