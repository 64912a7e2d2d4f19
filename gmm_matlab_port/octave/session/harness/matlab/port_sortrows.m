function varargout = port_sortrows(X, varargin)
%PORT_SORTROWS sortrows, with 'ascend' or 'descend' for all columns or for each.

if isa(X, 'port_frame')
    port_require(nargin <= 3, 'sortrows with these options');
    [keys, directions] = [varargin, {':', 'ascend'}(nargin:end)]{:};
    is_ascending = strcmpi(directions, 'ascend');
    port_require(all(is_ascending | strcmpi(directions, 'descend')), 'sortrows with these options');
    if isnumeric(keys)
        [keys, is_ascending] = deal(abs(keys), is_ascending & (keys > 0 | nargin > 2));
    end
    order = port_call('row_order', X(:, keys), is_ascending);
    varargout = {X(order, :), order};
    return
elseif ~isempty(varargin) && ~isnumeric(varargin{end})
    directions = lower(cellstr(varargin{end}))(:)';
    port_require(nargin <= 3 && all(ismember(directions, {'ascend', 'descend'})), 'sortrows with these options');
    keys = [varargin(1:end - 1), {1:columns(X)}]{1};
    varargin = {abs(keys(:)') .* (1 - 2 * strcmp(directions, 'descend'))};
end
[varargout{1:max(nargout, 1)}] = sortrows(X, varargin{:});
end
