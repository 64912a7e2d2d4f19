function [labels, centres] = kmeans(X, k, varargin)
%KMEANS A stand-in that returns Python's clusters.

labels = port_store('labels')(:);
centres = port_store('centres');
assert(isequal(size(X), [numel(labels), columns(centres)]) && k == rows(centres));
end
