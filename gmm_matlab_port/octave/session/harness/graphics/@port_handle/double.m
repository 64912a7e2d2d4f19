function numbers = double(handle)
%DOUBLE Octave's own handles.

numbers = handle.numbers;
end
