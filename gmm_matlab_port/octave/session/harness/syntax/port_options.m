function options = port_options(name, pairs, varargin)
%PORT_OPTIONS The 'Name', value PAIRS of a call, by prefix and in any case, over their defaults.

options = cell2struct(varargin(2:2:end), varargin(1:2:end), 2);
port_require(mod(numel(pairs), 2) == 0 && iscellstr(pairs(1:2:end)), [name, ' with these arguments']);
for pair = reshape(pairs, 2, [])
    found = find(strncmpi(pair{1}, varargin(1:2:end), numel(pair{1})));
    port_require(isscalar(found), sprintf('%s with ''%s''', name, pair{1}));
    options.(varargin{2 * found - 1}) = pair{2};
end
end
