function distribution = port_fitdist(x, name, varargin)
%PORT_FITDIST fitdist, for a normal distribution. NaN is left out.

port_require(nargin == 2 && strcmpi(name, 'normal') && iscolumn(x), 'fitdist but of a column, with ''Normal''');
distribution = port_normal(port_nanmean(x), port_nanstd(x));
end
