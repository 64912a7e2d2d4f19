function values = port_ahead(name, sizes)
%PORT_AHEAD Draw a few numbers for rand or randn from a preview of the stream, or return [].
%   That spares a loop one exchange with Python for each call. Without arguments, this forgets the
%   preview and returns the calls that used it. Python repeats them before it does anything else.

persistent preview = [];  % As from RandStream.preview, with a column for each place.
persistent place = 1;
persistent calls = {};  % At the place where each began.
persistent streak = 0;  % How many calls have followed each other, with no other exchange between.
persistent sources = fullfile(getenv('GMM_PORT_FOLDER'), 'sources');
if nargin == 0
    mlock();
    values = ['', calls{:}];
    calls = {};
    preview = [];
    place = 1;
    streak = 0;
    return
end

frame = dbstack(2)(1);  % The caller of rand or randn.
count = prod(sizes);
% Python decides whether one of Octave's own functions may draw.
if count > 16 || ~strncmp(frame.file, sources, numel(sources))
    values = [];
    return
end
kind = numel(name) - 3;
values = zeros(sizes);
next = place;
for entry = 1:count
    if next > columns(preview)
        so_far = streak + 1;
        inputs = num2cell(sizes);
        values = port_call(name, inputs{:});
        if so_far >= 8
            preview = port_call('preview', min(4 * so_far, 1000));
        end
        streak = so_far * (so_far < 8 || ~isempty(preview));
        return
    end
    values(entry) = preview(kind, next);
    next += preview(kind + 2, next);
end
calls{place} = sprintf('\f%s %d\n%d %s\n', name, count, frame.line, frame.file);
place = next;
streak++;
end
