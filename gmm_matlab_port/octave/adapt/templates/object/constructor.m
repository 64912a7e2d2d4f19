function object = CLASS(varargin)
%CLASS An object that lives in Python, known here by its number. Number 0 is the class itself.

if nargin == 0
    object = class(struct('port_number', 0), 'CLASS');
elseif nargin == 1 && isfield(varargin{1}, 'port_number')
    object = class(varargin{1}, 'CLASS');
else
    object = port_call('CLASS', varargin{:});
end
end
