function varargout = port_from_text(varargin)
%PORT_FROM_TEXT Make a function handle from its text, in a workspace with no variables to capture.

varargout = {str2func(varargin{1})};
end
