function numbers = port_dropped(number)
%PORT_DROPPED Note that Octave no longer holds an object, or return and forget all such notes.
%   This may happen in the middle of a message, so Python is only told before the next one.

mlock();
persistent dropped = [];
if nargin > 0
    dropped(end + 1) = number;
else
    numbers = dropped;
    dropped = [];
end
end
