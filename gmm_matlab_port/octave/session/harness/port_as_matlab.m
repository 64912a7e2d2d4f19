function varargout = port_as_matlab(name, X, varargin)
%PORT_AS_MATLAB Call one of Octave's functions whose arguments mean something else in MATLAB.
%   The arguments are rearranged, and the arithmetic stays Octave's.

varargout = cell(1, max(nargout, 1));
switch name
    case 'cov'
        varargout{1} = covariance(X, varargin{:});
    case 'unique'
        [varargout{:}] = first_occurrences(X, varargin{:});
    case 'ismember'
        [varargout{:}] = lowest_places(X, varargin{:});
    case 'round'
        assert(isscalar(varargin), 'Octave:undefined-function', 'round with a type is undefined');
        varargout{1} = round(X * 10 ^ varargin{1}) / 10 ^ varargin{1};
    otherwise
        [varargout{:}] = reduction(name, X, varargin{:});
end
end

function C = covariance(X, varargin)
% Of two arrays, MATLAB gives the 2-by-2 matrix, and Octave before version 9 its corner alone.
if ~isempty(varargin) && isnumeric(varargin{1}) && numel(varargin{1}) > 1
    X = [X(:), varargin{1}(:)];
    varargin(1) = [];
end
C = cov(X, varargin{:});
end

function [values, places, codes] = first_occurrences(X, varargin)
is_stable = strcmp(varargin, 'stable');
options = varargin(~is_stable & ~strcmp(varargin, 'sorted'));
if ~any(strcmp(options, 'last') | strcmp(options, 'first'))
    options{end + 1} = 'first';
end
[values, places, codes] = unique(X, options{:});
if any(is_stable)
    [places, order] = sort(places);
    if any(strcmp(options, 'rows'))
        values = values(order, :);
    else
        values = values(order);
    end
    [~, ranks] = sort(order);
    codes = ranks(codes);
end
places = places(:);
codes = codes(:);
end

function [found, places] = lowest_places(X, members, varargin)
if ischar(members) && iscell(X)
    members = {members};
end
[members, first] = unique(members, varargin{:}, 'first');
[found, places] = ismember(X, members, varargin{:});
places(found) = first(places(found));
end

function varargout = reduction(name, X, varargin)
% 'all' or several dimensions become one long first dimension.
is_extreme = any(strcmp(name, {'max', 'min'}));
omits = any(strcmp(varargin, 'omitnan'));
if omits && ~is_extreme
    X(isnan(X)) = strcmp(name, 'prod');
end
options = varargin(~strcmp(varargin, 'omitnan'));
place = 1 + is_extreme;
shape = [];
if numel(options) >= place && (strcmp(options{place}, 'all') || ...
        (isnumeric(options{place}) && numel(options{place}) > 1))
    along = options{place};
    if ischar(along)
        along = 1:ndims(X);
    end
    shape = size(X, 1:max([along, ndims(X)]));
    X = reshape(permute(X, [sort(along), setdiff(1:numel(shape), along)]), prod(shape(along)), []);
    shape(along) = 1;
    options{place} = 1;
end
[varargout{1:nargout}] = feval(name, X, options{:});
if ~isempty(shape)
    varargout = cellfun(@(result) reshape(result, shape), varargout, 'UniformOutput', false);
end
end
