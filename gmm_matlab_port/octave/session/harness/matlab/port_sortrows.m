function varargout = port_sortrows(X, varargin)
%PORT_SORTROWS sortrows, with 'ascend' or 'descend' for all columns or for each.

if ~isempty(varargin) && ~isnumeric(varargin{end})
    directions = lower(cellstr(varargin{end}))(:)';
    port_require(nargin <= 3 && all(ismember(directions, {'ascend', 'descend'})), 'sortrows with these options');
    keys = [varargin(1:end - 1), {1:columns(X)}]{1};
    varargin = {abs(keys(:)') .* (1 - 2 * strcmp(directions, 'descend'))};
end
[varargout{1:max(nargout, 1)}] = sortrows(X, varargin{:});
end
