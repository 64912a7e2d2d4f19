function level = port_rms(X, varargin)
%PORT_RMS The root of the mean square.

level = sqrt(mean(abs(X) .^ 2, varargin{:}));
end
