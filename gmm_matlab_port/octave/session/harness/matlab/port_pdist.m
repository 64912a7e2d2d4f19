function distances = port_pdist(X, varargin)
%PORT_PDIST The distance of each row from each later one.

distances = port_pdist2(X, X, varargin{:})(tril(true(rows(X)), -1))(:)';
end
