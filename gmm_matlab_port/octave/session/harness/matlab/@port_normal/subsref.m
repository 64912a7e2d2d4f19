function value = subsref(distribution, steps)
%SUBSREF Read a property, or call a method.

if ischar(steps(1).subs) && any(strcmp(steps(1).subs, methods(distribution)))
    value = feval(steps(1).subs, distribution, [steps(2:end).subs, {}]{:});
else
    value = subsref(struct(distribution), steps);
end
end
