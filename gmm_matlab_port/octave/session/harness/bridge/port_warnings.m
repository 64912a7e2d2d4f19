function port_warnings()
%PORT_WARNINGS Switch off the warnings that MATLAB does not have.

for name = [{'backtrace', 'verbose'}, strcat('Octave:', {'shadowed-function', 'function-name-clash', ...
        'possible-matlab-short-circuit', 'possible-matlab-short-circuit-operator', ...
        'gnuplot-graphics', 'legacy-function', ...
        'deprecated-function', 'num-to-str', 'GraphicsMagick-Quantum-Depth'}), port_store('silent')]
    warning('off', name{1});
end
end
