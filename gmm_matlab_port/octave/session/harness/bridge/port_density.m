function density = port_density(gm, x, varargin)
%PORT_DENSITY pdf of a model. Scripts call it for each row, so a single row does not go to Python.

persistent kept = cell(4, 64);  % The number and the parameters of each of the latest models.
number = port_number(gm);
slot = mod(number, 64) + 1;
if nargin == 2 && isrow(x) && isa(x, 'double') && isreal(x) && all(isfinite(x)) && numel(x) <= 20
    if isempty(kept{1, slot}) || kept{1, slot} ~= number
        kept(:, slot) = {number, [], [], []};
    elseif isempty(kept{2, slot})  % It is asked a second time.
        [kept{2:4, slot}] = port_call('whitening', gm);
    end
    [means, whitening, factors] = kept{2:4, slot};
    if rows(whitening) == numel(x)
        density = exp(-sumsq(sum((x' - means) .* whitening, 1), 2) / 2)(:)' * factors;
        return
    end
end
density = port_call('gmdistribution.pdf', gm, x, varargin{:});
end
