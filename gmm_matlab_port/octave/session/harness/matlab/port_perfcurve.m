function [false_rate, true_rate, thresholds, area] = port_perfcurve(labels, scores, positive, varargin)
%PORT_PERFCURVE The ROC curve and the area under it. The first point rejects everything.

port_require(isempty(varargin) && ~any(isnan(scores(:))), 'perfcurve with options, or with NaN scores');
if iscellstr(labels)
    [is_positive, is_missing] = deal(strcmp(labels(:), positive), cellfun('isempty', labels));
else
    port_require(~ischar(labels) && ~ischar(positive), 'perfcurve with these labels');
    [is_positive, is_missing] = deal(labels(:) == positive, isnan(labels));
end
port_require(~any(is_missing) && any(is_positive) && ~all(is_positive), ...
    'perfcurve with missing labels, or with one class');
[levels, ~, ranks] = unique(-port_floats(scores(:)));
share = @(is_counted) [0; cumsum(accumarray(ranks, double(is_counted)))] / nnz(is_counted);
[false_rate, true_rate] = deal(share(~is_positive), share(is_positive));
thresholds = -levels([1, 1:end])(:);
area = trapz(false_rate, true_rate);
end
