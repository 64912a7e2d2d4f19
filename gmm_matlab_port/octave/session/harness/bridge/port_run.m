function port_run(is_function)
%PORT_RUN Run the adapted script or function, and keep its variables.

port_store('variables', struct());
evalin('base', 'clear(''-variables''); port_main;');
if ~is_function
    port_keep('base');
end
end
