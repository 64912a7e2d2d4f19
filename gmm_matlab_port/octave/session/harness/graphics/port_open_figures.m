function draws = port_open_figures(on_screen)
%PORT_OPEN_FIGURES Have plotting calls draw, on the screen or else unseen, if this Octave can.

toolkits = available_graphics_toolkits();
port_store('figures', 'draw');
if on_screen
    draws = ~isempty(toolkits) && port_draw('have_window_system', 't');
else
    draws = any(strcmp(toolkits, 'gnuplot'));
    if draws
        port_draw('graphics_toolkit', 'h', 'gnuplot');
        port_draw('set', 'h', 0, 'DefaultFigureVisible', 'off');
    end
end
if ~draws
    port_store('figures', 'none');
end
end
