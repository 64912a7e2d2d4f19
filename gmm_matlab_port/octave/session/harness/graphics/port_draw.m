function varargout = port_draw(name, gives, varargin)
%PORT_DRAW Call a plotting function if figures are drawn. Whatever happens, the script goes on.
%   GIVES says what each output is: 'h' a handle, 'n' numbers, 't' a test, or 'p' a property.

mode = port_store('figures');
outputs = {};
number = NaN;
if strcmp(name, 'set')
    port_rebinned(varargin);
elseif strcmp(name, 'plot') && nargin > 2 && isa(varargin{1}, 'ClusterEvaluation')
    varargin = {varargin{1}.InspectedK, varargin{1}.CriterionValues, '-o'};
end
if strcmp(name, 'get') && isnumeric(varargin{1}) && isequal(varargin{1}, 0)
    % The root needs no graphics, and Octave's own jet, lines and others ask it for defaults.
    varargout = {builtin('get', varargin{:})};
    return
elseif strcmp(name, 'get') && ~strcmp(mode, 'draw') && strcmpi(varargin{end}, 'ColorOrder')
    varargout = {builtin('get', 0, 'DefaultAxesColorOrder')};
    return
elseif strcmp(mode, 'record')
    if ~any(gives == 'pt')
        number = port_plotted(name, varargin);
    end
elseif strcmp(mode, 'draw')
    outputs = really_draw(name, nargout, cellfun(@unwrapped, varargin, 'UniformOutput', false));
elseif any(strcmp(name, {'saveas', 'savefig', 'print', 'exportgraphics', 'VideoWriter'}))
    port_call('notice', 'Figures are not drawn here, so this one is not saved. See --figures.');
end

varargout = cell(1, nargout);
for place = 1:nargout
    kind = gives(min(place, end));
    if kind == 'p'
        varargout{place} = property(varargin{end}, outputs);
    elseif kind == 'h'
        histogram = merge(strcmp(name, 'histogram'), [{port_store('binning')}, varargin], {});
        varargout{place} = port_handle([outputs(place:min(place, end)), {number}]{1}, histogram);
    elseif place <= numel(outputs)
        varargout{place} = outputs{place};
    elseif kind == 't'
        varargout{place} = nargin < 3 || isa(varargin{1}, 'port_handle');
    else
        varargout{place} = unknown(name);
    end
end
end

function value = unwrapped(value)
if isa(value, 'port_handle')
    value = double(value);
end
end

function outputs = really_draw(name, count, inputs)
% Octave's own plotting functions call each other, and must not meet the stand-ins.
outputs = cell(1, count);
folder = fullfile(getenv('GMM_PORT_FOLDER'), 'graphics');
builtin('rmpath', folder);
try
    [outputs{:}] = port_plot(name, inputs{:});
    outputs = outputs(1:count);
    builtin('addpath', folder);
catch
    outputs = {};
    builtin('addpath', folder);
    port_caught('plot');
end
end

function value = property(name, outputs)
parts = '^(.Axis|.Label|Title|Subtitle|Parent|Children|Legend|Label|Annotation|Current(Axes|Figure))$';
is_part = ischar(name) && ~isempty(regexpi(name, parts, 'once'));
if is_part || strcmp(name, 'cdata')
    value = port_handle([outputs, {NaN}]{1});
elseif ~isempty(outputs)
    value = outputs{1};
elseif iscell(name)
    value = cellfun(@unknown, name, 'UniformOutput', false);
else
    value = unknown(name);
end
end

function value = unknown(name)
% When compare runs a script again it varies these values, to learn which results depend on them.
if ~ischar(name)
    name = 'get';
end
port_call('notice', sprintf('%s comes from a figure that was not drawn, so it is NaN here.', name));
port_store('has_made_up', true);
if ~isempty(regexpi(name, 'color', 'once'))
    value = NaN(1 + 255 * ~isempty(regexpi(name, 'map', 'once')), 3);
    if port_store('is_varied')
        value(:) = 1 / 3;
    end
    return
end
value = NaN(1, 2 + 2 * ~isempty(regexpi(name, '^axis$|position|size$', 'once')));
if isempty(regexpi(name, 'lim|^.?axis$|position|screensize', 'once'))
    value = NaN;
end
if port_store('is_varied')
    value(:) = 1000 * (1:numel(value));
end
end
