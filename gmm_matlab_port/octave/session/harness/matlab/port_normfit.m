function [mu, sigma] = port_normfit(X)
%PORT_NORMFIT The mean and the standard deviation.

[mu, sigma] = deal(mean(X), std(X));
end
