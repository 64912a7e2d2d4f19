function varargout = subsref(value, steps)
%SUBSREF Index handles or read their properties. What was not drawn has every index.

for step = steps
    if isa(value, 'port_handle') && strcmp(step.type, '.')
        value = property(value, step.subs);
    elseif isa(value, 'port_handle')
        value = port_handle(indexed(value.numbers, step, ~all(value.numbers(:) >= 0)));
    else
        value = indexed(value, step, isnumeric(value) && all(isnan(value(:))));
    end
end
varargout = {value};
end

function value = property(handle, name)
if ~isempty(handle.histogram) && handle.histogram{1} == port_store('binning')
    try
        value = port_bins(handle.histogram{2:end}).(name);
        return
    end
end
value = port_draw('get', 'p', handle, name);
end

function value = indexed(value, step, is_unknown)
try
    value = subsref(value, step);
    if is_unknown && isempty(value)  % Else a sum over (1:end - 1) would be 0.
        value = NaN;
    end
catch failure
    if ~is_unknown
        rethrow(failure);
    end
    value = NaN;
end
end
