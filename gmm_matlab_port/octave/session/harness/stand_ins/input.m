function answer = input(prompt, ~)
%INPUT Read a line of Python's standard input. Octave's own carries the messages.

fputs(stdout, do_string_escapes(prompt));
answer = port_call('input');
if nargin == 1
    answer = evalin('caller', ['[', answer, '];']);
end
end
