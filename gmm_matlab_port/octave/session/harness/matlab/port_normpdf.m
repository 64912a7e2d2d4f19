function density = port_normpdf(x, mu = 0, sigma = 1)
%PORT_NORMPDF normpdf, where a column of points may meet a row of components.

[x, mu, sigma] = deal(port_floats(x), port_floats(mu), port_floats(sigma));
sigma(sigma <= 0) = NaN;
density = exp(-0.5 * ((x - mu) ./ sigma) .^ 2) ./ (sqrt(2 * pi) * sigma);
end
