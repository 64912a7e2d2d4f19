function [X, is_removed] = port_rmoutliers(X, varargin)
%PORT_RMOUTLIERS Remove the rows with an outlier, or such entries of a vector.

is_removed = port_isoutlier(X, varargin{:});
if isrow(X)
    X = X(~is_removed);
else
    is_removed = any(is_removed, 2);
    X = X(~is_removed, :);
end
end
