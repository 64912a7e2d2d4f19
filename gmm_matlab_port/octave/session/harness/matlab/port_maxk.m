function [values, places] = port_maxk(X, varargin)
%PORT_MAXK The k largest entries, in order. NaN comes last.

[values, places] = port_mink(-double(X), varargin{:});
values = cast(-values, class(X));
end
