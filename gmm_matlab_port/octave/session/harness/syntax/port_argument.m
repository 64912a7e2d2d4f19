function value = port_argument(name, value, shape, kind)
%PORT_ARGUMENT Convert a value to the class and the SHAPE that are declared. NaN is any length.

if strcmp(kind, 'string')
    value = port_string(value);
    return
elseif any(regexp(kind, '^(double|single|logical|u?int\d+)$')) && (isnumeric(value) || islogical(value))
    value = feval(kind, value);
end
port_require(isempty(kind) || isa(value, kind), sprintf('conversion of %s to %s', name, kind));
fits = @(X) ndims(X) <= numel(shape) && all(size(X, 1:numel(shape)) == shape | isnan(shape));
if isempty(shape) || fits(value)
    return
elseif isscalar(value)
    value = repmat(value, merge(isnan(shape), 1, shape));
elseif isvector(value) && any(shape == 1) && fits(value.')
    value = value.';
elseif isempty(value) && any(isnan(shape))
    value = reshape(value, merge(isnan(shape), 0, shape));
else
    error('MATLAB:validation:IncompatibleSize', 'Invalid argument ''%s'': its size is not as declared.', name);
end
end
