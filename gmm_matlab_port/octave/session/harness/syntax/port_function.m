function handle = port_function(name, handle)
%PORT_FUNCTION Return @NAME. Octave would bind it to the user's file, and not to the adapted copy.

if any(strcmp(name, port_store('adapted')))
    handle = str2func(['@(varargin) ', name, '(varargin{:})']);
end
end
