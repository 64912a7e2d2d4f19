function port_caught(what, is_reported, name)
%PORT_CAUGHT Report the error that a 'catch' has taken, or for which a 'plot' is left out.
%   Errors with MATLAB's identifiers, and those that the script itself raised, need no report.
%   If IS_REPORTED is false, the statement was no plot after all, and its error is raised again.

failure = lasterror();
if nargin > 1 && ~is_reported
    frames = dbstack(1);
    failure.stack = struct('file', {failure.stack.file, frames.file}, ...
        'name', {failure.stack.name, frames.name}, 'line', {failure.stack.line, frames.line}, 'column', -1);
    rethrow(failure);
elseif nargin > 2 && strcmp(port_store('figures'), 'record')
    port_plotted(name, {});  % Without its data, the figure is not proved.
end
is_ours = any(strncmp(failure.identifier, {'Octave:', 'gmm_port:'}, 7));
if strcmp(what, 'plot') || is_ours || isempty(failure.identifier)
    port_call('caught', what, failure.identifier, failure.message, port_stack(failure.stack));
end
end
