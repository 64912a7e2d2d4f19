function density = mvnpdf(X, mu, Sigma)
%MVNPDF Scripts call this for each point, so the plainest form does not go to Python.

if nargin == 3 && isrow(mu) && columns(X) == numel(mu) && numel(X) <= 2000 && ismatrix(X) ...
        && all(cellfun('isclass', {X, mu, Sigma}, 'double')) && issquare(Sigma) && rows(Sigma) == numel(mu)
    [root, fails] = chol(Sigma);
    if ~fails && norm(Sigma - Sigma', 1) <= 10 * eps(min(diag(Sigma))) && rcond(root) > 1e-4
        density = exp(-sumsq((X - mu) / root, 2) / 2 - sum(log(diag(root))) - numel(mu) * log(2 * pi) / 2);
        if isreal(X) && isreal(mu) && isreal(Sigma) && all(isfinite([X(:); mu(:)])) && ~isempty(X)
            return
        end
    end
end
switch nargin
    case 1
        density = port_call('mvnpdf', X);
    case 2
        density = port_call('mvnpdf', X, mu);
    otherwise
        density = port_call('mvnpdf', X, mu, Sigma);
end
end
