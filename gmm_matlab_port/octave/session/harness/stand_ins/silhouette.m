function [values, handle] = silhouette(varargin)
%SILHOUETTE Without outputs, MATLAB's only plots.

if nargout > 0
    values = port_call('silhouette', varargin{:});
    handle = port_handle(NaN);
end
end
