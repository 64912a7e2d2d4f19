function T = renamevars(T, old, new)
%RENAMEVARS Give variables other names.

T = subsasgn(T, substruct('.', 'Properties', '.', 'VariableNames', '()', {old}), new);
end
