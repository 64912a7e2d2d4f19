function deviation = nanstd(varargin)
%NANSTD The standard deviation without NaN.

deviation = sqrt(nanvar(varargin{:}));
end
