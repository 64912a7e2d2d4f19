function T = NAME(varargin)
%NAME Takes the place of Octave's function, and needs the names of the caller's variables.

names = repmat({''}, 1, nargin);
for place = 1:nargin
    try, names{place} = inputname(place); end
end
T = SUPPLIED(names, varargin{:});
end
