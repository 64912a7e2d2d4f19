function port_close_figures(folder)
%PORT_CLOSE_FIGURES Write the open figures to FOLDER, or without one, wait until they are closed.

builtin('rmpath', fullfile(getenv('GMM_PORT_FOLDER'), 'graphics'));
warning('off', 'all');  % print would ask for Ghostscript, which this format does not need.
numbers = sort(get(0, 'Children'))';
if isempty(folder) && ~isempty(numbers)
    % gnuplot does not tell Octave that a window was closed.
    disp('Close the figures, or press Ctrl-C, to end.');
    drawnow();
    while any(ishghandle(numbers))
        builtin('pause', 0.1);
    end
    return
end
for number = numbers
    file = fullfile(folder, sprintf('figure%d.png', number));
    print(number, '-dpngcairo', '-S1000,750', file);
    assert(isfile(file), 'Figure %d was not written. Install gnuplot with its cairo terminals, and its fonts.', number);
end
end
