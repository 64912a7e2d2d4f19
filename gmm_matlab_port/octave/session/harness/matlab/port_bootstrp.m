function [statistics, samples] = port_bootstrp(count, f, varargin)
%PORT_BOOTSTRP A row of F's results for each of COUNT samples of the data's rows, with replacement.

port_require(~isempty(f) && ~any(cellfun('ischar', varargin)), 'bootstrp with options, or with no function');
is_data = cellfun('numel', varargin) > 1;
is_row = is_data & cellfun(@isrow, varargin);
varargin(is_row) = cellfun(@(row) row(:), varargin(is_row), 'UniformOutput', false);
n = unique(cellfun('size', varargin(is_data), 1));
port_require(isscalar(n) && all(cellfun('ndims', varargin) == 2), 'bootstrp of data of these sizes');
% MATLAB first tries F on all the data, which matters if F draws random numbers.
statistics = zeros(count, numel(feval(f, varargin{:})));
samples = zeros(n, count * (nargout > 1));
inputs = varargin;
for b = 1:count
    chosen = ceil(n * rand(n, 1));
    inputs(is_data) = cellfun(@(X) X(chosen, :), varargin(is_data), 'UniformOutput', false);
    statistics(b, :) = feval(f, inputs{:})(:);
    if nargout > 1
        samples(:, b) = chosen;
    end
end
end
