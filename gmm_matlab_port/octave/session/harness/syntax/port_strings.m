function value = port_strings(value)
%PORT_STRINGS A part of an array of "..." texts, which is a cell here. A single text is characters.

if iscellstr(value) && isscalar(value)
    value = value{1};
end
end
