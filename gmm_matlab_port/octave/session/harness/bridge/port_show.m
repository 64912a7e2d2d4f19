function text = port_show(name, value)
%PORT_SHOW Display a value that is not a double, so that compare learns its numbers and its name.

if nargout > 0
    text = builtin('disp', value);
else
    fputs(stdout, port_call('display', value, name));
end
end
