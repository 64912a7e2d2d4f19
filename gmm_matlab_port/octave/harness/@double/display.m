function display(value)
%DISPLAY Show numbers as MATLAB does, where a statement has no semicolon.

name = inputname(1, false);
if port_is_short(value)
    fputs(stdout, port_call('display', value, name));
elseif isvarname(name)
    eval(sprintf('%s = value; builtin(''display'', %s);', name, name));
else
    builtin('disp', value);
end
end
