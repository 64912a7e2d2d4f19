function text = string(value)
%STRING A single text, as characters.

text = port_string(value);
end
