function inputs = port_formats(inputs)
%PORT_FORMATS Give the format in INPUTS{1} a %e where %d or %s meets a fraction, as MATLAB does.

if any(cellfun('isclass', inputs, 'cell'))  % An array of "..." texts.
    inputs = [cellfun(@(input) merge(iscell(input), input(:)', {input}), inputs, 'UniformOutput', false){:}];
end
values = inputs(2:end);
has_fraction = false;
for value = values(cellfun('isclass', values, 'double') | cellfun('isclass', values, 'single'))(:)'
    has_fraction = has_fraction || any(mod(real(value{1}(:)), 1) > 0);
end
if ~has_fraction || ~ischar(inputs{1}) || any(inputs{1} == '*')
    return
end
[parts, letters] = regexp(inputs{1}, '%[-+ #0-9.]*[lh]?([a-zA-Z%])', 'end', 'tokens');
letters = [[letters{:}]{:}];
parts = parts(letters ~= '%');
letters = letters(letters ~= '%');
if ~any(ismember(letters, 'diuoxXcs'))
    return
end
is_text = cellfun('ischar', values);
% A text, and an empty array, use one conversion each.
values(is_text | cellfun('isempty', values)) = {0};
sizes = cellfun('numel', values);
numbers = cell2mat(cellfun(@(value) full(real(double(value(:)))), values(:), 'UniformOutput', false));
conversions = mod(0:numel(numbers) - 1, numel(letters)) + 1;
places = find(mod(numbers', 1) > 0 & ismember(letters, 'diuoxXcs')(conversions));
if isempty(places) || any(letters(conversions(cumsum(sizes)(is_text))) ~= 's')
    return
end
ends = parts(conversions(places)) + floor((places - 1) / numel(letters)) * numel(inputs{1});
inputs{1} = repmat(inputs{1}, 1, ceil(numel(numbers) / numel(letters)));
inputs{1}(ends) = 'e';
end
