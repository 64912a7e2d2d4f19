function display(object)
%DISPLAY Show the object, where a statement has no semicolon.

fputs(stdout, port_call('display', object, inputname(1, false)));
end
