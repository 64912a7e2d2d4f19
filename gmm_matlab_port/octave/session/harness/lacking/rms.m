function level = rms(X, varargin)
%RMS The root of the mean square.

level = sqrt(mean(abs(X) .^ 2, varargin{:}));
end
