function number = port_number(object)
%PORT_NUMBER The number under which Python keeps the object.

if ~isscalar(object)
    error('gmm_port:unsupported', 'An array of CLASS objects is not supported. Keep them in a cell.');
end
number = object.port_number;
end
