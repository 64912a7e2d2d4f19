function [R, P] = port_corr(X, varargin)
%PORT_CORR corr, with its 'Type' and its p-values.

Y = X;
if ~isempty(varargin) && ~ischar(varargin{1})
    [Y, varargin] = deal(varargin{1}, varargin(2:end));
end
type = lower(port_options('corr', varargin, 'Type', 'Pearson').Type(1));
port_require(nargout < 2 || type == 'p', 'p-values for a rank correlation');
R = feval(struct('p', 'corr', 's', 'spearman', 'k', 'kendall').(type), X, Y);
if nargout > 1
    P = betainc(max(1 - R .^ 2, 0), rows(X) / 2 - 1, 0.5);
    if isequal(X, Y)
        P(1:rows(P) + 1:end) = 1;
    end
end
end
