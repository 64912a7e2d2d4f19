function tree = port_linkage(X, method = 'single', varargin)
%PORT_LINKAGE linkage. Only a row holds distances: Octave takes a column for them too.

if ~isrow(X)
    X = port_pdist(X, varargin{:});
end
tree = feval(port_unchecked('linkage'), X, method);
end
