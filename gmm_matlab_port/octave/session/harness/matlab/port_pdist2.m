function [D, places] = port_pdist2(X, Y, metric, varargin)
%PORT_PDIST2 pdist2, from the differences. Octave's expands the squares, and so loses digits.

if nargin < 3
    metric = 'euclidean';
end
assert(columns(X) == columns(Y), 'pdist2: X and Y must have the same number of columns.');
[X, Y] = deal(port_floats(X), port_floats(Y));
parameter = {};
if ~isempty(varargin) && isnumeric(varargin{1})
    [parameter, varargin] = deal(varargin(1), varargin(2:end));
end
options = port_options('pdist2', varargin, 'Smallest', [], 'Largest', []);
distances = metric;
if ischar(metric)
    distances = named(lower(metric), X, parameter{:});
end
D = zeros(rows(X), rows(Y), class(X));
if rows(X) < rows(Y)
    for row = 1:rows(X), D(row, :) = distances(X(row, :), Y); end
else
    for row = 1:rows(Y), D(:, row) = distances(Y(row, :), X); end
end
if ~isempty(varargin)
    [D, places] = sort(D, 1, merge(isempty(options.Largest), 'ascend', 'descend'));
    kept = 1:min([options.Smallest, options.Largest, rows(D)]);
    [D, places] = deal(D(kept, :), places(kept, :));
end
end

function distances = named(metric, X, parameter)
positive = @(D) D .* (D > 0);  % max would turn NaN into 0.
cosine = @(a, B) positive(1 - B * a' ./ sqrt(sumsq(B, 2) * sumsq(a)));
gaps = @(a, B) 0 ./ ~(any(isnan(B), 2) | any(isnan(a)));
known = struct( ...
    'euclidean', @(a, B) sqrt(sumsq(B - a, 2)), ...
    'squaredeuclidean', @(a, B) sumsq(B - a, 2), ...
    'cityblock', @(a, B) sum(abs(B - a), 2), ...
    'chebychev', @(a, B) max(abs(B - a), [], 2) + 0 ./ ~any(isnan(B - a), 2), ...
    'hamming', @(a, B) mean(B ~= a, 2) + gaps(a, B), ...
    'jaccard', @(a, B) sum(B ~= a, 2) ./ sum(B ~= 0 | a ~= 0, 2) + gaps(a, B), ...
    'cosine', cosine, ...
    'correlation', @(a, B) cosine(a - mean(a), B - mean(B, 2)), ...
    'minkowski', @() 2, 'seuclidean', @() port_nanstd(X, 0, 1), 'mahalanobis', @() port_cov(X, 'omitrows'));
names = fieldnames(known);
names = names(strncmp(metric, names, numel(metric)));
port_require(isscalar(names), ['pdist2 with ''', metric, '''']);
distances = known.(names{1});
if nargin(distances) == 0 && nargin < 3  % It gives the default of the parameter.
    parameter = distances();
end
switch names{1}
    case 'minkowski'
        distances = @(a, B) norm(B - a, parameter, 'rows');
    case 'seuclidean'
        distances = @(a, B) sqrt(sumsq((B - a) ./ parameter(:)', 2));
    case 'mahalanobis'
        root = chol(parameter);
        distances = @(a, B) sqrt(sumsq((B - a) / root, 2));
end
end
