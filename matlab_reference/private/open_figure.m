function opened = open_figure(number)
%OPEN_FIGURE Start an empty figure, and say whether that was possible.
%   Octave without a screen draws off screen if it has gnuplot, and else not at all.

opened = true;
visible = 'on';
if exist('OCTAVE_VERSION', 'builtin') && ~have_window_system()
    visible = 'off';
    opened = any(strcmp(available_graphics_toolkits(), 'gnuplot'));
    if ~opened
        return
    end
    warning('off', 'Octave:gnuplot-graphics', 'local');
    graphics_toolkit('gnuplot');
end
if ishghandle(number)
    set(0, 'CurrentFigure', number);
else
    figure(number, 'Visible', visible);
end
clf;
hold on;
end
