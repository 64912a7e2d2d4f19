function save(varargin)
%SAVE Hand the caller's variables to port_save.

variables = struct();
for name = evalin('caller', 'who()')(:)'
    variables.(name{1}) = evalin('caller', name{1});
end
port_save(variables, varargin{:});
end
