function name = port_unchecked(name)
%PORT_UNCHECKED Tell Python, once, that this function of the statistics package is used.

if ~any(strcmp(name, port_store('unchecked')))
    port_store('unchecked', [port_store('unchecked'), {name}]);
    port_call('unchecked', name);
end
end
