function C = port_cov(X, varargin)
%PORT_COV cov. Before version 9, Octave gives one entry for two arrays, and zeros for no rows.

X = port_floats(X);
if ~isempty(varargin) && ~ischar(varargin{1}) && numel(varargin{1}) > 1
    X = [X(:), port_floats(varargin{1}(:))];
    varargin(1) = [];
elseif isrow(X)
    X = X(:);
end
if any(strcmp(varargin, 'omitrows'))
    X = X(~any(isnan(X), 2), :);
    varargin(strcmp(varargin, 'omitrows')) = [];
end
if rows(X) == 0
    C = NaN(max(columns(X), 1));
elseif rows(X) == 1
    C = 0 * (X' * X);
else
    C = cov(X, varargin{:});
end
end
