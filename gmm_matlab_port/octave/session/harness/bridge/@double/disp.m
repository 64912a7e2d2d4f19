function varargout = disp(value)
%DISP Show numbers as MATLAB does.

if nargout == 0 && port_is_short(value)
    name = '';
    try, name = inputname(1, false); end
    fputs(stdout, port_call('display', value, '', name));
else
    [varargout{1:nargout}] = builtin('disp', value);
end
end
