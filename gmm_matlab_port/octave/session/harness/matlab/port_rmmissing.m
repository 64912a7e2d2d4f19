function [X, is_removed] = port_rmmissing(X, varargin)
%PORT_RMMISSING Remove the rows with a missing value, or such entries of a vector.

options = port_options('rmmissing', varargin, 'DataVariables', ':', 'MinNumMissing', 1);
if isrow(X) && ~isobject(X)
    is_removed = port_ismissing(X);
    X = X(~is_removed);
else
    is_removed = sum(port_ismissing(X(:, options.DataVariables)), 2) >= options.MinNumMissing;
    X = X(~is_removed, :);
end
end
