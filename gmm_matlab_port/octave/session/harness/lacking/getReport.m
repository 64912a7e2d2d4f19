function text = getReport(failure, varargin)
%GETREPORT The text of an error.

text = failure.message;
end
