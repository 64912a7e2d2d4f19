function [outputs, lines, words, parameters] = port_call(folder, name, count, args, supplies)
%PORT_CALL Call one of the program's functions with the stand-ins in FOLDER in force.
%   SUPPLIES is what the stand-ins hand out. The outputs after the first are what they saw.

home = cd(folder);
unwind_protect
    clear('-functions');
    for [value, field] = supplies
        port_store(field, value);
    end
    cellfun(@(field) port_store(field, {}), {'lines', 'legend', 'parameters'}, 'UniformOutput', false);
    outputs = cell(1, count);
    [outputs{:}] = feval(name, args{:});
    outputs = outputs(1:count);
    lines = port_store('lines');
    words = port_store('legend');
    parameters = port_store('parameters');
unwind_protect_cleanup
    cd(home);
end_unwind_protect
end
