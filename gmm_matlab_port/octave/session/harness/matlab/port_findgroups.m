function [groups, names] = port_findgroups(values, varargin)
%PORT_FINDGROUPS Number the distinct values in sorted order. A missing value has the group NaN.

port_require(nargin == 1 && isvector(values), 'findgroups of several variables');
if iscellstr(values)
    is_known = ~cellfun('isempty', values);
else
    is_known = ~isnan(values);
end
groups = NaN(size(values));
[names, ~, groups(is_known)] = unique(values(is_known));
end
