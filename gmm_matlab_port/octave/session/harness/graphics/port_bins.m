function bins = port_bins(values, varargin)
%PORT_BINS The numbers that histogram(VALUES, ...) has as properties. They need no figure.

first = varargin(1:mod(end, 2));
pairs = reshape(varargin(numel(first) + 1:end), 2, []);
is_style = ~cellfun('isempty', regexpi(pairs(1, :), '^(Face|Edge|Line|Display|Orient|Parent|Tag)', 'once'));
[heights, edges] = port_histcounts(values, first{:}, pairs(:, ~is_style){:});
bins = struct('Values', heights, 'BinCounts', port_histcounts(values, edges), 'BinEdges', edges, ...
    'NumBins', numel(heights), 'BinLimits', edges([1, end]), 'Data', values);
if all(abs(diff(edges) / (edges(2) - edges(1)) - 1) < 1e-9)
    bins.BinWidth = edges(2) - edges(1);
end
end
