function varargout = NAME(varargin)
%NAME Takes the place of Octave's function, for the adapted file beside this folder alone.

[varargout{1:nargout}] = port_instead('NAME', 'SUPPLIED', varargin{:});
end
