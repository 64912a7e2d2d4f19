function [counts, edges, bins] = port_histcounts(X, varargin)
%PORT_HISTCOUNTS Count values in bins. Each bin has its left edge, and the last one also its right.

if ~isempty(varargin) && isnumeric(varargin{1})
    varargin = [{merge(isscalar(varargin{1}), 'NumBins', 'BinEdges')}, varargin];
end
options = port_options('histcounts', varargin, 'NumBins', [], 'BinEdges', [], 'BinWidth', [], ...
    'BinLimits', [], 'BinMethod', 'auto', 'Normalization', 'count');
edges = double(options.BinEdges(:)');
if isempty(edges)
    edges = chosen_edges(double(X(isfinite(X))(:)), options);
end
bins = lookup(edges, double(X));
bins(X == edges(end)) = numel(edges) - 1;
bins(bins == numel(edges) | isnan(X)) = 0;
counts = accumarray(bins(bins > 0)(:), 1, [numel(edges) - 1, 1])';
forms = struct('count', counts, 'probability', counts / numel(X), 'countdensity', counts ./ diff(edges), ...
    'pdf', counts / numel(X) ./ diff(edges), 'cumcount', cumsum(counts), 'cdf', cumsum(counts) / numel(X));
port_require(isfield(forms, lower(options.Normalization)), 'histcounts with this Normalization');
counts = forms.(lower(options.Normalization));
end

function edges = chosen_edges(x, options)
[low, high, count, step] = deal(min(x), max(x), options.NumBins, options.BinWidth);
if ~isempty(options.BinLimits)
    port_require(~isempty([count, step]), 'histcounts with BinLimits alone. Give NumBins too');
    [low, high] = deal(options.BinLimits(1), options.BinLimits(2));
    if isempty(step)
        edges = linspace(low, high, count + 1);
    else
        edges = [low + step * (0:ceil((high - low) / step) - 1), high];
    end
    return
end
is_whole = strcmpi(options.BinMethod, 'integers');
port_require(~isempty(x) && (is_whole || strcmpi(options.BinMethod, 'auto')), 'rule for these bins. Give the edges');
if isempty([count, step]) && (is_whole || (all(x == fix(x)) && high - low <= 50))
    edges = round(low) - 0.5:round(high) + 0.5;
    return
end
port_require(high > low, 'rule for the bins of equal values. Give the edges');
if ~isempty(count)
    % The left edge is a multiple of the rough width, and the width has as few digits as it can.
    rough = (high - low) / count;
    rough = floor(rough / power_below(rough)) * power_below(rough);
    left = min(rough * floor(low / rough), low);
    step = (high - left) / count;
    unit = power_below(step / max(count - 1, 1));
    step = unit * ceil(step / unit);
else
    if isempty(step)  % Scott's rule, moved to the nearest round number.
        rough = 3.5 * std(x) / numel(x) ^ (1 / 3);
        step = power_below(rough) * [1, 2, 3, 5, 10](1 + lookup([1.5, 2.5, 4, 7.5], rough / power_below(rough)));
    end
    left = min(step * floor(low / step), low);
    count = max(1, ceil((high - left) / step));
end
edges = [left + step * (0:count - 1), max(left + step * count, high)];
end

function power = power_below(value)
power = 10 ^ floor(log10(value));
end
