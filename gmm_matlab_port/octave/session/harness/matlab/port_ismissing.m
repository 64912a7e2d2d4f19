function is_missing = port_ismissing(X, varargin)
%PORT_ISMISSING Where an array or a table has NaN, or an empty text.

port_require(nargin == 1, 'ismissing with marks');
if isa(X, 'port_frame')
    is_missing = cell2mat(cellfun(@(variable) any(port_ismissing(variable), 2), struct(X).variables, 'UniformOutput', false));
elseif iscellstr(X)
    is_missing = cellfun('isempty', X);
else
    is_missing = isnan(X);
end
end
