function [kind, reply] = port_exchange(heading, values)
%PORT_EXCHANGE Send a message to Python, and do what Python asks until it replies.
%   HEADING is 'call NARGOUT NAME' with the call stack on further lines, 'result' or 'error'.
%   KIND is the first letter of Python's 'result' or 'events'. wire.py describes the bytes, and
%   channel.py the way that they take.

mlock();
persistent file = fullfile(getenv('GMM_PORT_FOLDER'), 'message');
persistent sentinel = getenv('GMM_PORT_SENTINEL');
persistent output_name = fullfile(getenv('GMM_PORT_FOLDER'), 'output');
persistent output = -1;

while true
    news = {port_ahead(), port_dropped()};
    if ~all(cellfun('isempty', news))
        port_exchange('call 0 catch_up', news);
    end
    fid = builtin('fopen', file, 'r+b');
    fprintf(fid, '%d %d\n%s', numel(values), numel(heading), heading);
    for place = 1:numel(values)
        write(fid, values{place});
    end
    fclose(fid);
    % A second name for standard output, which evalc does not capture. "fclose all" closes it.
    if output < 0 || ~strcmp(builtin('fopen', output), output_name)
        output = builtin('fopen', output_name, 'w');
        dup2(stdout, output);
    end
    fflush(stdout);
    fputs(output, sentinel);
    fflush(output);
    kind = fread(stdin, 1);
    if isempty(kind)
        builtin('exit', 1);  % Python has gone.
    end
    fid = builtin('fopen', file, 'rb');
    reply = cell(1, fread(fid, 1, 'double'));
    for place = 1:numel(reply)
        reply{place} = read(fid);
    end
    fclose(fid);
    if kind ~= 'c'
        return
    end
    [heading, values] = perform(reply{1}, reply{2}, reply(3:end));
end
end

function [heading, outputs] = perform(name, count, inputs)
heading = 'result';
outputs = cell(1, count);
try
    if count == 0
        feval(name, inputs{:});
    else
        [outputs{:}] = feval(name, inputs{:});
    end
catch failure
    heading = 'error';
    outputs = {failure.identifier, failure.message, port_stack(failure.stack)};
end
end

function names = kinds()
names = {'double', 'single', 'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', ...
    'uint64', 'logical', 'char', 'cell', 'struct', 'complex', 'reference', 'sparse'};
end

function write(fid, value)
persistent names = kinds()(1:14);
kind = find(strcmp(class(value), names));
if isempty(kind)
    fwrite(fid, [16, 2, 1, 1], 'double');
    write(fid, class(value));
    write(fid, reference_number(value));
    return
elseif issparse(value)
    kind = 17;
elseif iscomplex(value)
    kind = 15;
end
fwrite(fid, [kind, ndims(value), size(value)], 'double');
if kind <= 10
    fwrite(fid, value, names{kind});
elseif kind <= 12
    fwrite(fid, value, 'uint8');
elseif kind == 13
    for place = 1:numel(value)
        write(fid, value{place});
    end
elseif kind == 14
    write(fid, fieldnames(value));
    write(fid, struct2cell(value(:)));
elseif kind == 17
    [row, column, entries] = find(value);
    write(fid, [row(:), column(:)]);
    write(fid, full(entries(:)));
else
    write(fid, real(value));
    write(fid, imag(value));
end
end

function value = read(fid)
persistent names = kinds();
header = fread(fid, 4, 'double');
kind = header(1);
shape = header(3:4)';
if header(2) > 2
    shape = [shape, fread(fid, [1, header(2) - 2], 'double')];
end
if kind <= 10
    value = reshape(fread(fid, prod(shape), ['*', names{kind}]), shape);
elseif kind <= 12
    value = reshape(feval(names{kind}, fread(fid, prod(shape), '*uint8')), shape);
elseif kind == 13
    value = cell(shape);
    for place = 1:numel(value)
        value{place} = read(fid);
    end
else
    first = read(fid);
    second = read(fid);
    if kind == 14
        value = reshape(cell2struct(reshape(second, numel(first), prod(shape)), first(:), 1), shape);
    elseif kind == 15
        value = complex(first, second);
    elseif kind == 17
        value = sparse(first(:, 1), first(:, 2), second, shape(1), shape(2));
    elseif strcmp(first, 'function_handle')
        value = port_store('handles'){second};
    elseif strcmp(first, 'function_text')
        value = port_from_text(second);
    elseif strcmp(first, 'table')
        value = port_frame(second);
    else
        value = feval(first, struct('port_number', second));
    end
end
end

function number = reference_number(value)
number = 0;
if is_function_handle(value)
    number = numel(port_store('handles', [port_store('handles'), {value}]));
elseif isa(value, 'port_frame')
    number = struct(value);  % A table crosses whole.
elseif isobject(value) && ismethod(value, 'port_number')
    number = port_number(value);
end
end
