function is_explicit = port_is_explicit()
%PORT_IS_EXPLICIT Whether a script called the method that asks. Octave calls numel too, and needs 1.

is_explicit = ~isempty(evalin('caller', 'inputname(1, false)', '[]'));
end
