function moment = port_moment(name, X, is_biased = [], along = port_first_axis(X))
%PORT_MOMENT Do skewness or kurtosis.

if strcmp(along, 'all') || isequal(size(X), [0, 0])
    [X, along] = deal(X(:), 1);
end
moment = port_call('moment', name, double(X), [is_biased, 1](1), along);
end
