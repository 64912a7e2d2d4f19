function result = port_plotted(name, inputs)
%PORT_PLOTTED Keep a plotting call and return a handle for it, or return and forget all such calls.

mlock();
persistent calls = {};
if nargin == 0
    [result, calls] = deal(calls, {});
    return
elseif strcmp(name, 'histogram')
    try
        data = inputs(1 + isa(inputs{1}, 'port_handle'):end);
        inputs = [inputs(1:end - numel(data)), {port_bins(data{:})}, data];
    end
end
for place = find(cellfun('isclass', inputs, 'port_handle'))(:)'
    inputs{place} = struct('handle', double(inputs{place}));
end
calls{end + 1} = [{name, pwd()}, inputs(:)'];
result = -numel(calls);
end
