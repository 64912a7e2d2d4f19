function draws = port_open_figures(on_screen)
%PORT_OPEN_FIGURES Have plotting calls draw, on the screen or else unseen, if this Octave can.

toolkits = available_graphics_toolkits();
port_store('figures', 'draw');
if on_screen
    draws = ~isempty(toolkits) && port_draw('have_window_system', 't');
else
    folder = fullfile(getenv('GMM_PORT_FOLDER'), 'graphics');
    builtin('rmpath', folder);
    try
        graphics_toolkit('gnuplot');
        set(0, 'DefaultFigureVisible', 'off');
        get(text(0, 0, 'x'), 'extent');  % This fails without fonts.
        close();
        draws = true;
    catch
        draws = false;
    end
    builtin('addpath', folder);
end
if ~draws
    port_store('figures', 'none');
end
end
