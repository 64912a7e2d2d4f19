function middle = port_nanmedian(X, along)
%PORT_NANMEDIAN The median without NaN.

if nargin < 2
    along = port_first_axis(X);
elseif strcmp(along, 'all')
    [X, along] = deal(X(:), 1);
end
middle = quantile(X, 0.5, along);
end
