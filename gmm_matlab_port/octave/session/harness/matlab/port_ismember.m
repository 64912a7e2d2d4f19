function [found, places] = port_ismember(X, members, varargin)
%PORT_ISMEMBER ismember, whose indices lead to the first occurrences.

if nargout < 2
    found = ismember(X, members, varargin{:});
    return
elseif ischar(members) && iscell(X)
    members = {members};
end
[members, first] = unique(members, varargin{:}, 'first');
[found, places] = ismember(X, members, varargin{:});
places(found) = first(places(found));
end
