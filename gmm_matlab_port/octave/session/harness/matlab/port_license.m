function answer = port_license(action, feature, varargin)
%PORT_LICENSE license, for the products of port_ver.

if nargin == 0
    answer = 'unknown';
else
    port_require(nargin > 1 && any(strcmpi(action, {'test', 'checkout'})), 'license with these arguments');
    answer = double(any(strcmpi(feature, {'matlab', 'statistics_toolbox'})));
end
end
