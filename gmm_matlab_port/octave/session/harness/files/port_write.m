function port_write(name, values, file, varargin)
%PORT_WRITE Do writetable or writematrix in Python, which has another working folder.

port_require(nargin > 2, [name, ' without the name of a file']);
file = make_absolute_filename(tilde_expand(file));
port_call('changes', file, false);
port_call(name, values, file, varargin{:});
end
