function [counts, chi2, p, labels] = port_crosstab(varargin)
%PORT_CROSSTAB crosstab, with its test of independence.

[codes, names] = cellfun(@port_grp2idx, varargin, 'UniformOutput', false);
codes = [codes{:}];
sizes = cellfun('numel', names);
counts = accumarray(codes(~any(isnan(codes), 2), :), 1, [sizes, ones(1, nargin == 1)]);
expected = sum(counts(:));
labels = cell(max(sizes), nargin);
for axis = 1:nargin
    labels(1:sizes(axis), axis) = names{axis};
    others = setdiff(1:nargin + 2, axis);
    expected = expected .* port_reduction('sum', counts, others) / sum(counts(:));
end
chi2 = sum((counts(:) - expected(:)) .^ 2 ./ expected(:));
freedom = prod(sizes) - 1 - sum(sizes - 1);
if freedom > 0
    p = gammainc(chi2 / 2, freedom / 2, 'upper');
else
    [chi2, p] = deal(NaN);
end
end
