function varargout = load(varargin)
%LOAD Return what port_load reads, or put it among the caller's variables.

[variables, is_text] = port_load(varargin{:});
if nargout > 0
    varargout = [repmat(struct2cell(variables), is_text), {variables}](1);
    return
end
for [value, name] = variables
    assignin('caller', name, value);
end
end
