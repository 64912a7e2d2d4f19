function bins = port_discretize(X, edges, varargin)
%PORT_DISCRETIZE The bin of each value, or NaN.

port_require(nargin == 2 && ~isscalar(edges), 'discretize but with edges alone');
[~, ~, bins] = port_histcounts(X, edges);
bins(bins == 0) = NaN;
end
