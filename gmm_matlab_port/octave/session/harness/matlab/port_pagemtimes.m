function Z = port_pagemtimes(varargin)
%PORT_PAGEMTIMES The matrix product of each pair of pages, which may be transposed first.

if nargin == 2
    varargin = {varargin{1}, 'none', varargin{2}, 'none'};
end
forms = struct('none', @(X) X, 'transpose', @port_pagetranspose, 'ctranspose', @(X) conj(port_pagetranspose(X)));
[X, Y] = deal(forms.(varargin{2})(varargin{1}), forms.(varargin{4})(varargin{3}));
if rows(X) * columns(X) == 1 || rows(Y) * columns(Y) == 1
    Z = X .* Y;
    return
end
% Adding zeros repeats a single page as often as the other side needs it.
[X, Y] = deal(X + zeros([1, 1, size(Y)(3:end)]), Y + zeros([1, 1, size(X)(3:end)]));
Z = blkmm(X, Y);
end
