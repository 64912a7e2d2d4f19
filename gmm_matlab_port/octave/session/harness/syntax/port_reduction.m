function varargout = port_reduction(name, X, varargin)
%PORT_REDUCTION Do sum, max and the like with 'all', with several dimensions, or with a NaN flag.
%   The dimensions become one long first dimension, and the arithmetic stays Octave's.

is_extreme = any(strcmp(name, {'max', 'min'}));
omits = any(strcmp(varargin, 'omitnan'));
if omits && ~is_extreme
    X(isnan(X)) = strcmp(name, 'prod');
end
options = varargin(~strcmp(varargin, 'omitnan') & ~(strcmp(varargin, 'includenan') & ~is_extreme));
if is_extreme && omits && isscalar(options) && isempty(options{1})
    options = {};
elseif any(strcmp(options, 'reverse'))
    along = [options(~cellfun('ischar', options)), {port_first_axis(X)}]{1};
    varargout = {flip(feval(name, flip(X, along), along), along)};
    return
end
place = 1 + is_extreme;
shape = [];
if numel(options) >= place && (strcmp(options{place}, 'all') || ...
        (isnumeric(options{place}) && numel(options{place}) > 1))
    along = options{place}(:)';
    if ischar(along)
        along = 1:ndims(X);
    end
    shape = size(X, 1:max([along, ndims(X)]));
    X = reshape(permute(X, [sort(along), setdiff(1:numel(shape), along)]), prod(shape(along)), []);
    shape(along) = 1;
    options{place} = 1;
end
[varargout{1:max(nargout, 1)}] = feval(name, X, options{:});
if ~isempty(shape)
    varargout = cellfun(@(result) reshape(result, shape), varargout, 'UniformOutput', false);
end
end
