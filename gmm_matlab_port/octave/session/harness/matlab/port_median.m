function middle = port_median(X, varargin)
%PORT_MEDIAN median. Octave's sum of two integers can overflow.

if isinteger(X)
    middle = cast(median(double(X), varargin{:}), class(X));
else
    middle = median(X, varargin{:});
end
end
