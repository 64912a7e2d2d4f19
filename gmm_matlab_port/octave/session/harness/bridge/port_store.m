function value = port_store(name, value)
%PORT_STORE Keep or fetch a value, locked so that a "clear all" in a script cannot reach it.

mlock();
persistent store = struct('handles', {{}}, 'adapted', {{}}, 'variables', struct(), 'figures', 'none', ...
    'unchecked', {{}}, 'is_varied', false, 'has_made_up', false, 'binning', 0, 'is_compared', false);
if nargin > 1
    store.(name) = value;
end
value = store.(name);
end
