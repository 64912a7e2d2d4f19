function port_save(variables, varargin)
%PORT_SAVE Do MATLAB's save, given all of the caller's VARIABLES as a struct.

is_flag = strncmp(varargin, '-', 1);
flags = lower(varargin(is_flag));
words = [varargin(~is_flag), repmat({'matlab.mat'}, 1, all(is_flag))];
if ismember('-struct', flags)
    variables = variables.(words{2});
    words(2) = [];
end
names = fieldnames(variables)';
chosen = repmat(names, 1, isscalar(words));
for word = words(2:end)
    pattern = word{1};
    if ~ismember('-regexp', flags)
        pattern = ['^', strrep(pattern, '*', '.*'), '$'];
    end
    found = names(~cellfun('isempty', regexp(names, pattern, 'once')));
    if isempty(found)
        error('MATLAB:save:variableNotFound', 'Variable ''%s'' not found.', word{1});
    end
    chosen = [chosen, found];
end
kept = struct();
for name = chosen
    kept.(name{1}) = variables.(name{1});
end
file = make_absolute_filename(tilde_expand(words{1}));
[~, ~, ending] = fileparts(file);
file = [file, repmat('.mat', 1, isempty(ending) && ~ismember('-ascii', flags))];
port_call('changes', file, false);
if ismember('-ascii', flags)
    number = [merge(ismember('-double', flags), '%25.16e', '%16.7e'), repmat('\t', 1, ismember('-tabs', flags))];
    texts = cellfun(@(X) sprintf([repmat(number, 1, columns(X)), '\n'], real(double(X))'), struct2cell(kept), 'UniformOutput', false);
    port_call('save_text', file, [texts{:}], ismember('-append', flags));
else
    port_call('save', file, kept, ismember('-append', flags));
end
end
