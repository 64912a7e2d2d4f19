function object = subsasgn(object, steps, value)
%SUBSASGN Set a property, if Python allows it.

if ~strcmp(steps(1).type, '.')
    error('gmm_port:unsupported', 'An array of CLASS objects is not supported. Keep them in a cell.');
elseif numel(steps) > 1
    value = subsasgn(subsref(object, steps(1)), steps(2:end), value);
end
port_call('set_property', object, steps(1).subs, value);
end
