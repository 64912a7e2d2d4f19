function port_keep(workspace)
%PORT_KEEP Store the variables of the 'caller' or the 'base' workspace, as a script ends.

arrayfun(@fflush, fopen('all'));  % Octave will be killed, and would lose what an open file holds.
variables = struct();
for name = setdiff(evalin(workspace, 'who()'), {'ans'})(:)'
    variables.(name{1}) = evalin(workspace, name{1});
end
port_store('variables', variables);
end
