function varargout = port_own_file(name, varargin)
%PORT_OWN_FILE Do mfilename or which, with the user's own file in the place of its adapted copy.

if strcmp(name, 'mfilename')
    files = {dbstack(2).file};
    files = [files(~cellfun('isempty', files)), {''}];
    [folder, stem, ending] = fileparts(port_call('original', files{1}));
    answers = struct('fullpath', fullfile(folder, stem), 'fullpathext', fullfile(folder, [stem, ending]));
    varargout = {stem};
    if nargin > 1 && isfield(answers, varargin{1})
        varargout = {answers.(varargin{1})};
    end
    return
end
file = port_call('original', char(feval(port_store('originals').which, varargin{1})));
if nargout == 0
    disp(file);
elseif any(strcmp(varargin, '-all'))
    varargout = {repmat({file}, ~isempty(file), 1)};
else
    varargout = {file};
end
end
