function level = port_rms(X, varargin)
%PORT_RMS The root of the mean square.

level = sqrt(merge(any(strcmp(varargin, 'omitnan')), @port_nanmean, @mean)(abs(port_floats(X)) .^ 2, varargin{~strcmp(varargin, 'omitnan')}));
end
