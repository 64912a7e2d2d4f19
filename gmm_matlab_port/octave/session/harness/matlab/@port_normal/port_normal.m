function distribution = port_normal(mu, sigma)
%PORT_NORMAL The normal distribution that fitdist gives.

distribution = class(struct('mu', mu, 'sigma', sigma, 'ParameterValues', [mu, sigma], 'DistributionName', 'Normal'), 'port_normal');
end
