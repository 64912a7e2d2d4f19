function varargout = pkg(varargin)
%PKG Answer questions, and load nothing: that would put Octave's functions back in front.

if nargout > 0
    [varargout{1:nargout}] = feval(port_store('originals').pkg, varargin{:});
end
end
