function varargout = disp(value)
%DISP Show numbers as MATLAB does.

if nargout == 0 && port_is_short(value)
    fputs(stdout, port_call('display', value, ''));
else
    [varargout{1:nargout}] = builtin('disp', value);
end
end
