function [values, places] = maxk(X, varargin)
%MAXK The k largest entries, in order. NaN comes last.

[values, places] = mink(-double(X), varargin{:});
values = cast(-values, class(X));
end
