function [places, names] = port_places(index, names, count = numel(names))
%PORT_PLACES The numbers of a table's rows or variables, from numbers, a mask or NAMES.
%   With a second output, names that are new are added.

if ischar(index) && strcmp(index, ':')
    places = 1:count;
elseif islogical(index)
    places = find(index);
elseif isnumeric(index)
    places = index;
    added = numel(names) + 1:max(places(:)) * (nargout > 1);
    names(added) = arrayfun(@(number) sprintf('Var%d', number), added, 'UniformOutput', false);
else
    if nargout > 1
        names = [names, setdiff(cellstr(index), names, 'stable')(:)'];
    end
    [is_known, places] = ismember(cellstr(index), names);
    if ~all(is_known)
        error('MATLAB:table:UnrecognizedVarName', 'The table has no ''%s''. It has %s.', ...
            cellstr(index)(~is_known){1}, strjoin(names(:)', ', '));
    end
end
places = places(:)';
end
