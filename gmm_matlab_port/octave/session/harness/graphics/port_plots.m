function plots = port_plots(name, is_variable)
%PORT_PLOTS Whether NAME means the plotting function, and no variable or function of the user's.

plots = ~is_variable && ~any(strcmp(name, port_store('adapted')));
end
