function X = mvnrnd(mu, Sigma, n)
%MVNRND A stand-in that takes its normals from Python, because Octave's stream is not MATLAB's.

normals = port_store('normals');
count = round(n) * numel(mu);
X = reshape(normals(1:count), [], numel(mu)) * chol(Sigma) + mu(:)';
port_store('normals', normals(count + 1:end));
end
