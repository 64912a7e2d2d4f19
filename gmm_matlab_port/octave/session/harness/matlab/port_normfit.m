function [mu, sigma] = port_normfit(X)
%PORT_NORMFIT The mean and the standard deviation.

[mu, sigma] = deal(mean(port_floats(X)), std(port_floats(X)));
end
