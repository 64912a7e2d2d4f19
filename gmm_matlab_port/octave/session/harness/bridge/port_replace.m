function port_replace(name, old, new)
%PORT_REPLACE Take the function NAME from the folder NEW, and no longer from OLD.

if ~isempty(old)
    builtin('rmpath', old);
end
if ~isempty(new)
    builtin('addpath', new);
end
port_store('adapted', [setdiff(port_store('adapted'), {name})(:)', repmat({name}, 1, ~isempty(new))]);
clear('-f', name);
end
