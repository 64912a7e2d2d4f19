function varargout = port_plot(name, varargin)
%PORT_PLOT Draw with Octave's function of this name, or with the nearest that it has.

switch name
    case {'xline', 'yline'}
        handle = constant_line(name(1), varargin{:});
    case 'gscatter'
        handle = by_group(varargin{:});
    case 'scatter'
        handle = points(varargin{:});
    case 'histogram'
        handle = bars(varargin{:});
    case {'fcontour', 'fsurf'}
        handle = over_grid(name(2:end), varargin{:});
    case {'ezcontour', 'ezsurf'}
        limits = varargin(cellfun(@(word) isnumeric(word) && ~isscalar(word), varargin));
        limits = [limits{:}, repmat([-2, 2] * pi, 1, isempty(limits))];
        handle = over_grid(name(3:end), varargin{1}, limits);
    case 'tiledlayout'
        clf();
        handle = gcf();
        port_store('tiles', [varargin{1:2}, 0]);
    case 'nexttile'
        tiles = port_store('tiles');
        tiles(3) = [varargin, {tiles(3) + 1}]{1};
        handle = subplot(port_store('tiles', tiles)(1), tiles(2), tiles(3));
    otherwise
        if nargout == 0
            feval(name, varargin{:});
        else
            [varargout{1:nargout}] = feval(name, varargin{:});
        end
        return
end
varargout = {handle}(1:min(nargout, 1));
end

function value = option(pairs, name, value)
place = find(strcmpi(pairs, name), 1);
if ~isempty(place)
    value = pairs{place + 1};
end
end

function handle = constant_line(along, value, varargin)
ends = {repmat(value(:)', 2, 1), ylim()'};
if along == 'y'
    ends = {xlim()', ends{1}};
end
style = varargin(1:min(end, ~isempty(varargin) && numel(varargin{1}) <= 4));
holds = get(gca(), 'NextPlot');
set(gca(), 'NextPlot', 'add');
handle = plot(ends{:}, style{:}, 'LineWidth', option(varargin, 'LineWidth', 1));
set(gca(), 'NextPlot', holds);
end

function handles = by_group(x, y, groups, colours, markers, varargin)
% The statistics package has one, but it turns "hold" off.
[names, ~, codes] = unique(groups);
if nargin < 4 || isempty(colours)
    colours = lines(numel(names));
elseif ischar(colours)
    colours = colours(:);
end
if nargin < 5 || isempty(markers)
    markers = '.';
end
newplot();
for c = 1:numel(names)
    marker = markers(mod(c - 1, end) + 1);
    handles(c) = line(x(codes == c), y(codes == c), 'LineStyle', 'none', 'Marker', marker, ...
        'MarkerSize', 6 + 6 * (marker == '.'), 'Color', colours(mod(c - 1, end) + 1, :));
end
if ~iscell(names)
    names = cellstr(num2str(names(:)));
end
legend(handles, names);
end

function handle = points(varargin)
% Octave takes no colour and marker in one word, as in 'ko', unless a colour comes before it.
for place = fliplr(find(cellfun(@(word) ischar(word) && any(regexp(word, '^([rgbcmykw]\W|[rgbcmykw][oxsdvph]|\W[rgbcmykw]|[oxsdvph][rgbcmykw])$')), varargin)))
    is_colour = ismember(varargin{place}, 'rgbcmykw');
    varargin = [varargin(1:place - 1), repmat({[]}, 1, place == 3), {varargin{place}(is_colour), varargin{place}(~is_colour)}, varargin(place + 1:end)];
end
handle = scatter(varargin{:});
end

function handle = bars(varargin)
bins = port_bins(varargin{:});
centres = (bins.BinEdges(1:end - 1) + bins.BinEdges(2:end)) / 2;
handle = bar(centres, bins.Values, 1, 'FaceColor', [0.4, 0.65, 0.85]);
end

function handle = over_grid(name, f, varargin)
limits = [-5, 5];
if ~isempty(varargin) && isnumeric(varargin{1})
    limits = varargin{1};
end
[x, y] = meshgrid(linspace(limits(1), limits(2), 40), linspace(limits(end - 1), limits(end), 40));
z = arrayfun(f, x, y);
if strcmp(name, 'surf')
    handle = surf(x, y, z);
else
    [~, handle] = contour(x, y, z);
end
end
