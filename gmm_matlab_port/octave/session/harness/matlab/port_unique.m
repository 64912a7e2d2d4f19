function [values, places, codes] = port_unique(X, varargin)
%PORT_UNIQUE unique, whose indices are columns, and lead to the first occurrences.

if nargout < 2
    values = unique(X, varargin{:});
    return
end
is_stable = strcmp(varargin, 'stable');
options = varargin(~is_stable & ~strcmp(varargin, 'sorted'));
if ~any(strcmp(options, 'last') | strcmp(options, 'first'))
    options{end + 1} = 'first';
end
[values, places, codes] = unique(X, options{:});
if any(is_stable)
    [places, order] = sort(places);
    if any(strcmp(options, 'rows'))
        values = values(order, :);
    else
        values = values(order);
    end
    [~, ranks] = sort(order);
    codes = ranks(codes);
end
places = places(:);
codes = codes(:);
end
