function port_caught(what)
%PORT_CAUGHT Report the error that a 'catch' has taken, or for which a 'plot' is left out.
%   Errors with MATLAB's identifiers, and those that the script itself raised, need no report.

failure = lasterror();
is_ours = any(strncmp(failure.identifier, {'Octave:', 'gmm_port:'}, 7));
if strcmp(what, 'plot') || is_ours || isempty(failure.identifier)
    port_call('caught', what, failure.identifier, failure.message, port_stack(failure.stack));
end
end
