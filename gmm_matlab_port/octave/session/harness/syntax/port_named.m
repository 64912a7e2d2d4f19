function given = port_named(names, pairs)
%PORT_NAMED The 'Name', value PAIRS of a call as a struct, with the NAMES that its function declares.

given = struct();
port_require(mod(numel(pairs), 2) == 0 && iscellstr(pairs(1:2:end)), 'call with these options');
for pair = reshape(pairs, 2, [])
    found = strcmp(pair{1}, names);
    if ~any(found)
        found = strncmpi(pair{1}, names, numel(pair{1}));
    end
    if nnz(found) ~= 1
        error('MATLAB:TooManyInputs', 'Invalid argument name ''%s''.', pair{1});
    end
    given.(names{found}) = pair{2};
end
end
