function object = CLASS(varargin)
%CLASS An object that lives in Python, known here by its number. Number 0 is the class itself.
%   When its last copy goes, the guard lets Python free it.

if nargin == 0
    object = class(struct('port_number', 0, 'guard', []), 'CLASS');
elseif nargin == 1 && isfield(varargin{1}, 'port_number')
    number = varargin{1}.port_number;
    object = class(struct('port_number', number, 'guard', onCleanup(@() port_dropped(number))), 'CLASS');
else
    object = port_call('CLASS', varargin{:});
end
end
