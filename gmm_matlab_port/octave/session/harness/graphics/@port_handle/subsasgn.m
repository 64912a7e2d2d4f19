function handle = subsasgn(handle, steps, value)
%SUBSASGN Store handles in an array, or set a property.

last = find(strcmp({steps.type}, '.'), 1, 'last');
port_rebinned({steps(last).subs});
if isempty(last)
    handle = port_handle(subsasgn(double(handle), steps, double(value)));
elseif strcmp(port_store('figures'), 'record') && any(regexp(steps(last).subs, '^(.Data|NextPlot)$'))
    port_plotted('set', {subsref(handle, steps(1:last - 1)), steps(last).subs, merge(last == numel(steps), value, NaN)});
elseif strcmp(port_store('figures'), 'draw')
    try
        owner = subsref(handle, steps(1:last - 1));
        if last < numel(steps)
            value = subsasgn(subsref(owner, steps(last)), steps(last + 1:end), value);
        end
        port_draw('set', 'h', owner, steps(last).subs, value);
    catch
        port_caught('plot');
    end
end
end
