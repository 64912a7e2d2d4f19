function [R, P] = port_corr(X, varargin)
%PORT_CORR corr, with its 'Type', its 'Rows' and its p-values. NaN or no spread gives NaN.

Y = X;
is_alone = isempty(varargin) || ischar(varargin{1});
if ~is_alone
    [Y, varargin] = deal(varargin{1}, varargin(2:end));
end
options = port_options('corr', varargin, 'Type', 'Pearson', 'Rows', 'all');
type = lower(options.Type(1));
port_require(nargout < 2 || type == 'p', 'p-values for a rank correlation');
port_require(any(strcmpi(options.Rows, {'all', 'complete'})), 'corr with these Rows');
assert(rows(X) == rows(Y) && ~isempty(X), 'corr: X and Y must have the same number of rows, and not none.');
is_used = strcmpi(options.Rows, 'all') | ~any(isnan([double(X), double(Y)]), 2);
[X, Y] = deal(scores(double(X(is_used, :)), type), scores(double(Y(is_used, :)), type));
R = X' * Y / (rows(X) > 0);
R(abs(R) > 1) = sign(R(abs(R) > 1));
P = NaN(size(R));
if nargout > 1 && rows(X) > 2
    P(~isnan(R)) = betainc(1 - R(~isnan(R)) .^ 2, rows(X) / 2 - 1, 0.5);
    P(logical(is_alone * eye(size(R))) & ~isnan(R)) = 1;
end
end

function Z = scores(X, type)
% Columns of length 1, whose products are the correlations.
if type == 'k'
    [first, second] = find(tril(true(rows(X)), -1));
    Z = (X(first, :) > X(second, :)) - (X(first, :) < X(second, :));
elseif type == 's'
    Z = ranks(X, 1) - (rows(X) + 1) / 2;
else
    Z = X - X(1, :);
    Z -= mean(Z, 1);
end
Z = Z ./ sqrt(sumsq(Z, 1));
Z(:, any(isnan(X), 1)) = NaN;
end
