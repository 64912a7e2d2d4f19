function count = numel(T, varargin)
%NUMEL The number of entries. Octave itself asks too, before it indexes, and then needs 1.

count = merge(nargin > 1 || isempty(eval('inputname(1, false)', '[]')), 1, prod(size(T)));
end
