function port_close_figures(folder)
%PORT_CLOSE_FIGURES Write the open figures to FOLDER, or without one, wait until they are closed.

builtin('rmpath', fullfile(getenv('GMM_PORT_FOLDER'), 'graphics'));
warning('off', 'all');  % print would ask for Ghostscript, which this format does not need.
for number = sort(get(0, 'Children'))'
    try
        if isempty(folder)
            waitfor(number);
        else
            file = fullfile(folder, sprintf('figure%d.png', number));
            print(number, '-dpngcairo', '-S1000,750', file);
        end
    catch
        port_caught('plot');
    end
end
end
