function text = port_getReport(failure, varargin)
%PORT_GETREPORT The text of an error.

text = failure.message;
end
