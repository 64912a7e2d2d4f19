function [values, places] = port_mink(X, k, along)
%PORT_MINK The k smallest entries, in order. NaN comes last.

if nargin < 3
    along = port_first_axis(X);
end
[values, places] = sort(X, along);
kept = repmat({':'}, 1, max(ndims(X), along));
kept{along} = 1:min(k, size(X, along));
[values, places] = deal(values(kept{:}), places(kept{:}));
end
