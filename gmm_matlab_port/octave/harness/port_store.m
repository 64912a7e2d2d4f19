function value = port_store(name, value)
%PORT_STORE Keep or fetch a value, locked so that a "clear all" in the program cannot reach it.

mlock();
persistent store
if nargin > 1
    store.(name) = value;
end
value = store.(name);
end
