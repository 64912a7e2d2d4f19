function display(value)
%DISPLAY Show numbers as MATLAB does, where a statement has no semicolon.

name = inputname(1, false);
if port_is_short(value)
    fputs(stdout, port_call('display', value, name));
else
    printf('%s =\n\n%s\n', merge(isvarname(name), name, 'ans'), builtin('disp', value));
end
end
