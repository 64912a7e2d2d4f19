function varargout = subsref(object, steps)
%SUBSREF Read a property, or call a method.

used = 1;
if ~strcmp(steps(1).type, '.')
    varargout = {builtin('subsref', object, steps(1))};
elseif any(strcmp(steps(1).subs, {METHODS}))
    inputs = {};
    if numel(steps) > 1 && strcmp(steps(2).type, '()')
        inputs = steps(2).subs;
        used = 2;
    end
    if port_number(object) > 0
        inputs = [{object}, inputs];
    end
    varargout = {port_call(['CLASS.', steps(1).subs], inputs{:})};
elseif port_number(object) == 0
    port_require(false, ['CLASS.', steps(1).subs]);
else
    varargout = {port_call('get_property', object, steps(1).subs)};
end
if numel(steps) > used
    [varargout{1:max(nargout, 1)}] = subsref(varargout{1}, steps(used + 1:end));
end
end
