function [values, handle] = silhouette(X, labels, varargin)
%SILHOUETTE Without outputs or with two, it plots: each cluster's values, with the largest on top.

found = port_call('silhouette', X, labels, varargin{:});
if nargout > 0
    [values, handle] = deal(found, port_handle(NaN));
end
if nargout ~= 1
    [~, order] = sortrows([-port_grp2idx(labels), found]);
    port_draw(merge(strcmp(port_store('figures'), 'draw'), 'barh', 'silhouette'), 'h', found(order), 1, 'EdgeColor', 'none');
end
end
