function bins = discretize(X, edges, varargin)
%DISCRETIZE The bin of each value, or NaN.

port_require(nargin == 2 && ~isscalar(edges), 'discretize but with edges alone');
[~, ~, bins] = histcounts(X, edges);
bins(bins == 0) = NaN;
end
