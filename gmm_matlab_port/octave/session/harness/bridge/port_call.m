function varargout = port_call(name, varargin)
%PORT_CALL Have Python perform a call. Its text, warnings and error become Octave's own.

heading = sprintf('call %d %s\n%s', nargout, name, port_stack(dbstack(1)));
[kind, varargout] = port_exchange(heading, varargin);
if kind == 'e'
    events = varargout{1};
    varargout(1) = [];
    for event = events
        [kind, identifier, text] = event{1}{:};
        switch kind
            case 'text'
                fputs(stdout, text);
            case 'warning'
                warning(identifier, '%s', text);
            case 'error'
                error(identifier, '%s', text);
            case 'builtin'
                [varargout{1:nargout}] = builtin(name, varargin{:});
        end
    end
end
end
