function text = port_string(value)
%PORT_STRING The characters of MATLAB's string(VALUE), if that is a single text.

if iscell(value) && isscalar(value)
    value = value{1};
end
if ischar(value) && rows(value) <= 1
    text = value;
    return
end
port_require(isscalar(value) && (isnumeric(value) || islogical(value)) && ~isnan(value), ...
    'arrays of strings, and no missing strings. Use sprintf, and keep texts in a cell');
if islogical(value)
    text = merge(value, 'true', 'false');
else
    text = num2str(value);
end
end
