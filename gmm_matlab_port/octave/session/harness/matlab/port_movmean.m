function means = port_movmean(X, window, varargin)
%PORT_MOVMEAN The mean of a window around each entry, which shrinks at the ends.

is_flag = strcmp(varargin, 'omitnan') | strcmp(varargin, 'includenan');
along = [varargin(~is_flag), {port_first_axis(X)}]{1};
port_require(nnz(~is_flag) < 2 && isnumeric(along) && along < 3 && ismatrix(X), 'movmean with these arguments');
reach = merge(isscalar(window), [floor(window(1) / 2), ceil(window(1) / 2) - 1], window);
is_counted = ~(isnan(X) & any(strcmp(varargin, 'omitnan')));
X = merge(is_counted, double(X), 0);
sums = @(Y) conv2(Y, permute(ones(sum(reach) + 1, 1), [along, 3 - along]));
kept = {':', ':'};
kept{along} = reach(2) + (1:size(X, along));
means = reshape((sums(X) ./ sums(double(is_counted)))(kept{:}), size(X));
end
