function handle = port_handle(numbers)
%PORT_HANDLE Graphics handles with MATLAB's dot notation. NaN stands for what was not drawn.

if isa(numbers, 'port_handle')
    handle = numbers;
else
    handle = class(struct('numbers', {numbers}), 'port_handle');
end
end
