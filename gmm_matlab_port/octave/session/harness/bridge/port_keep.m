function port_keep(workspace)
%PORT_KEEP Store the variables of the 'caller' or the 'base' workspace, as a script ends.

arrayfun(@fflush, fopen('all'));  % Octave will be killed, and would lose what an open file holds.
variables = struct();
for name = setdiff(evalin(workspace, 'who()'), {'ans'})(:)'
    variables.(name{1}) = kept(evalin(workspace, name{1}));
end
port_store('variables', variables);
end

function value = kept(value)
% As a struct, a Map of texts can be compared with Python's dict.
if port_store('is_compared') && isa(value, 'containers.Map') && value.Count > 0 && iscellstr(keys(value))
    map = value;
    value = struct();
    for key = keys(map)
        value.(key{1}) = map(key{1});
    end
end
end
