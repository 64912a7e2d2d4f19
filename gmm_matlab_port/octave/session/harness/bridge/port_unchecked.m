function name = port_unchecked(name)
%PORT_UNCHECKED Tell Python, once, that this function of one of Octave's packages is used.

if ~any(strcmp(name, port_store('unchecked')))
    port_store('unchecked', [port_store('unchecked'), {name}]);
    port_call('unchecked', name);
end
end
