function varargout = port_textread(file, format, varargin)
%PORT_TEXTREAD textread. Without a format, it gives a matrix with a row for each line.

if nargin > 1 && ~isempty(format)
    [varargout{1:max(nargout, 1)}] = textread(file, format, varargin{:});
    return
end
options = port_options('textread', varargin, 'delimiter', '', 'headerlines', 0, 'emptyvalue', 0);
varargout = {dlmread(file, options.delimiter, options.headerlines, 0, 'emptyvalue', options.emptyvalue)};
end
