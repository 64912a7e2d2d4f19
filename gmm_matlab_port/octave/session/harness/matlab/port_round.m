function X = port_round(X, digits, type)
%PORT_ROUND round, to a number of decimals or of significant digits.

if nargin < 2
    X = round(X);
    return
elseif nargin > 2 && strncmpi(type, 's', 1)
    digits = digits - 1 - floor(log10(abs(X) + (X == 0 | ~isfinite(X))));
    digits(~isfinite(digits)) = 0;
end
up = 10 .^ max(digits, 0);
down = 10 .^ max(-digits, 0);
X = round(X .* up ./ down) .* down ./ up;
end
