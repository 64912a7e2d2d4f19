function [mu, sigma] = normfit(X)
%NORMFIT The mean and the standard deviation.

[mu, sigma] = deal(mean(X), std(X));
end
