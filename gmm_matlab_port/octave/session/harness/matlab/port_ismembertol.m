function [found, places] = port_ismembertol(A, B, varargin)
%PORT_ISMEMBERTOL Whether each entry, or row, of A is in B, within a share of the largest entry.

tolerance = merge(isa(A, 'single') || isa(B, 'single'), 1e-6, 1e-12);
if ~isempty(varargin) && isnumeric(varargin{1})
    [tolerance, varargin] = deal(varargin{1}, varargin(2:end));
end
options = port_options('ismembertol', varargin, 'ByRows', false, 'DataScale', []);
[A, B, shape] = deal(port_floats(A), port_floats(B), [rows(A), 1]);
if ~options.ByRows
    [shape, A, B] = deal(size(A), A(:), B(:));
end
if isempty(options.DataScale)
    sizes = abs([A; B]);
    sizes(~isfinite(sizes)) = 0;
    options.DataScale = max(sizes, [], 1);
end
places = zeros(shape);
for row = rows(B):-1:1
    places(all(A == B(row, :) | abs(A - B(row, :)) <= tolerance * options.DataScale, 2)) = row;
end
found = places > 0;
end
