function varargout = port_head(T, count = 8)
%PORT_HEAD The first rows. Without an output, they are displayed.

varargout = {T(1:min(count, size(T, 1)), :)};
if nargout == 0
    disp(varargout{1});
    varargout = {};
end
end
