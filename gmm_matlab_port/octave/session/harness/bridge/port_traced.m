function number = port_traced(name, wanted, number)
%PORT_TRACED Tell Python the WANTED variables of the function NAME: as it begins, or as a call ends.
%   A call has the NUMBER 0 once Python keeps no more of them.

persistent is_full = struct();
if (nargin > 2 && number == 0) || (nargin == 2 && isfield(is_full, name))
    number = 0;
    return
end
values = struct();
for variable = intersect(wanted, evalin('caller', 'who()'), 'stable')(:)'
    values.(variable{1}) = evalin('caller', variable{1});
end
if nargin > 2
    port_call('end_call', number, values);
elseif ~(number = port_call('begin_call', name, values))
    is_full.(name) = true;
end
end
