function varargout = subsref(value, steps)
%SUBSREF Index handles or read their properties. What was not drawn has every index.

for step = steps
    if isa(value, 'port_handle') && strcmp(step.type, '.')
        value = port_draw('get', 'p', value, step.subs);
    elseif isa(value, 'port_handle')
        value = port_handle(indexed(value.numbers, step));
    else
        value = indexed(value, step);
    end
end
varargout = {value};
end

function value = indexed(value, step)
try
    value = subsref(value, step);
catch failure
    if ~(isnumeric(value) && all(isnan(value(:))))
        rethrow(failure);
    end
    value = NaN;
end
end
