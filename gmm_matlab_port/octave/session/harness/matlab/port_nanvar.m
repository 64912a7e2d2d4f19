function variance = port_nanvar(X, weight, varargin)
%PORT_NANVAR The variance without NaN. With a WEIGHT of 1, the divisor is n and not n - 1.

if nargin < 2 || isempty(weight)
    weight = 0;
end
port_require(isscalar(weight), 'nanvar with a vector of weights');
counts = port_reduction('sum', ~isnan(X), varargin{:});
squares = abs(port_floats(X) - port_nanmean(X, varargin{:})) .^ 2;
squares(isnan(X)) = 0;
variance = port_reduction('sum', squares, varargin{:}) ./ (counts - (weight == 0 & counts > 1));
end
