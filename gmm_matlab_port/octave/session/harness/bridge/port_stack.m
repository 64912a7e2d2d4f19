function text = port_stack(frames)
%PORT_STACK The line and the file of each frame of a call stack, innermost first, as text.

places = [{frames.line}; {frames.file}];
text = sprintf('%d %s\n', places{:});
end
