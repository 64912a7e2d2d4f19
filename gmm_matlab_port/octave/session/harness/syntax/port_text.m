function result = port_text(operator, varargin)
%PORT_TEXT Do +, == or ~= as MATLAB does where an operand is a "..." text, which is characters here.

is_text = cellfun('ischar', varargin);
if ~any(is_text)  % The name held a "..." text elsewhere in its file.
    result = feval(struct('+', 'plus', '==', 'eq', '~=', 'ne').(operator), varargin{:});
elseif operator(1) == '+'
    result = [cellfun(@port_string, varargin, 'UniformOutput', false){:}];
else
    port_require(all(is_text | cellfun(@iscellstr, varargin)), 'comparison of "..." text with numbers');
    result = strcmp(varargin{:}) == (operator(1) == '=');
end
end
