function code = port_arguments(varargin)
%PORT_ARGUMENTS The code that does what an 'arguments' block declares, given all of its lines.

form = ['^(?<name>[\w.]+)\s*(?<shape>\([\d\s:,]*\))?\s*(?<kind>[\w.]+)?\s*', ...
    '(?<checks>\{[^=]*\})?\s*(?<value>=.*)?$'];
[code, options, optional] = deal('', {}, {});
port_require(any(regexp(varargin{1}, '^\s*arguments\s*(\(Input\))?$')), ['block ', strtrim(varargin{1})]);
for declaration = strtrim(varargin(2:end - 1))
    part = regexp(declaration{1}, form, 'names', 'once');
    port_require(~isempty(part) && ~isempty(part.name) && isempty(regexp(part.value, '[^=\s].*".*"|".*\\', 'once')), ...
        ['''arguments'' block with the line ', declaration{1}]);
    [owner, field] = strtok(part.name, '.');
    is_given = sprintf('exist(''%s'', ''var'')', owner);
    if ~isempty(field)
        options(end + 1, :) = {owner, field(2:end)};
        is_given = sprintf('isfield(%s, ''%s'')', owner, field(2:end));
    elseif ~isempty(part.value)
        optional{end + 1} = owner;
    end
    if ~isempty(part.value)
        code = [code, sprintf('if ~%s, %s %s; end\n', is_given, part.name, part.value)];
    end
    shape = strrep(part.shape(2:end - 1), ':', 'NaN');
    checks = regexp(part.checks, '\w+(\((?:[^()]|(?1))*\))?', 'match');
    checks = regexprep(checks, '^(\w+)$', ['$1(', part.name, ')']);
    code = [code, sprintf('if %s, %s = port_argument(''%s'', %s, [%s], ''%s''); %s; end\n', ...
        merge(isempty(field), 'true', is_given), part.name, part.name, part.name, shape, part.kind, strjoin(checks, '; '))];
end
if ~isempty(options)
    port_require(isscalar(unique(options(:, 1))), '''arguments'' block with several structs of options');
    names = sprintf('''%s'' ', options{:, 2});
    start = sprintf('%s = port_named({%s}, varargin);\n', options{1}, names);
    for name = optional  % Octave would take the name of an option for this argument.
        start = [sprintf(['port_require(~exist(''%s'', ''var'') || ~any(strcmpi(%s, {%s})), ', ...
            '''options in the place of an optional argument'');\n'], name{1}, name{1}, names), start];
    end
    code = [start, code];
end
end
