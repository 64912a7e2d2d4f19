function [places, distances] = port_knnsearch(X, Y, varargin)
%PORT_KNNSEARCH The rows of X that are nearest to each row of Y.

options = port_options('knnsearch', varargin, 'K', 1, 'Distance', 'euclidean', 'NSMethod', '');
[distances, places] = port_pdist2(X, Y, options.Distance, 'Smallest', options.K);
[distances, places] = deal(distances', places');
end
