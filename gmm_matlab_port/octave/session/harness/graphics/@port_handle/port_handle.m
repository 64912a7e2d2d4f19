function handle = port_handle(numbers, histogram = {})
%PORT_HANDLE Graphics handles with MATLAB's dot notation. What was not drawn has no positive number.
%   HISTOGRAM has the 'binning' at the time of a call of histogram, and then its arguments.

if isa(numbers, 'port_handle')
    handle = numbers;
else
    handle = class(struct('numbers', {numbers}, 'histogram', {histogram}), 'port_handle');
end
end
