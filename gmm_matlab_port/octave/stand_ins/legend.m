function handle = legend(varargin)
%LEGEND A stand-in that records its words.

words = [varargin(cellfun(@ischar, varargin)), varargin{cellfun(@iscellstr, varargin)}];
port_store('legend', words);
handle = 0;
end
