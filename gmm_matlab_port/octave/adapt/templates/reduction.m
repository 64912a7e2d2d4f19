function varargout = NAME(varargin)
%NAME Takes the place of Octave's function, for the adapted file beside this folder alone.

if nargin < PLACE || (nargin == PLACE && isscalar(varargin{end}))
    [varargout{1:nargout}] = builtin('NAME', varargin{:});
else
    [varargout{1:nargout}] = port_reduction('NAME', varargin{:});
end
end
