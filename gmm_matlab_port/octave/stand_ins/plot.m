function handle = plot(varargin)
%PLOT A stand-in that records each line as {x, y, style}, and needs no graphics.

lines = port_store('lines');
rest = varargin;
while ~isempty(rest) && isnumeric(rest{1})
    if numel(rest) > 1 && isnumeric(rest{2})
        line = {rest{1}, rest{2}, ''};
        rest(1:2) = [];
    else
        line = {1:numel(rest{1}), rest{1}, ''};
        rest(1) = [];
    end
    if ~isempty(rest) && ischar(rest{1}) && numel(rest{1}) <= 4
        line{3} = rest{1};
        rest(1) = [];
    end
    lines{end + 1} = line;
end
port_store('lines', lines);
handle = 0;
end
