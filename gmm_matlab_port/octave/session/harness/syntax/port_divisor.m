function A = port_divisor(A)
%PORT_DIVISOR The A of A \ B, such that Octave gives MATLAB's solution where there are many.
%   Octave gives the shortest one. MATLAB uses only the columns that a pivoted QR picks first.

if issquare(A) || ~isfloat(A) || ~ismatrix(A) || issparse(A) || isempty(A) || ~all(isfinite(A(:)))
    return
end
[~, R, order] = qr(A, 0);
pivots = abs(R(1:rows(R) + 1:rows(R) ^ 2));
tolerance = max(size(A)) * eps(pivots(1));
used = nnz(pivots > tolerance);
if used < min(size(A))
    warning('MATLAB:rankDeficientMatrix', 'Rank deficient, rank = %d, tol = %e.', used, tolerance);
end
A(:, order(used + 1:end)) = 0;
end
