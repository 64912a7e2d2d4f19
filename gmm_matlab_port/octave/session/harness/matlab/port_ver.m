function products = port_ver(name)
%PORT_VER ver, for the release that the port follows, with the statistics toolbox and no other.

found = struct('Name', {'MATLAB', 'Statistics and Machine Learning Toolbox'}, ...
    'Version', '23.2', 'Release', '(R2023b)', 'Date', '');
if nargin > 0
    found = found(strcmpi(name, {'matlab', 'stats'}));
end
if nargout > 0
    products = found;
else
    printf('%s %s %s, as the port serves it to Octave\n', struct2cell(found)(1:3, :){:});
end
end
