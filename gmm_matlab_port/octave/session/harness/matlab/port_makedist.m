function distribution = port_makedist(name, varargin)
%PORT_MAKEDIST makedist, for a normal distribution.

port_require(strcmpi(name, 'normal'), 'makedist but with ''Normal''');
if nargin == 3 && isnumeric(varargin{1})
    varargin = {'mu', varargin{1}, 'sigma', varargin{2}};
end
options = port_options('makedist', varargin, 'mu', 0, 'sigma', 1);
distribution = port_normal(options.mu, options.sigma);
end
