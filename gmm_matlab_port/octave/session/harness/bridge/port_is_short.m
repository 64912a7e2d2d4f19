function is_short = port_is_short(value)
%PORT_IS_SHORT Whether Python can show these numbers: real ones, in MATLAB's default format.

is_short = isreal(value) && ~issparse(value) && strcmp(format(), 'short');
end
