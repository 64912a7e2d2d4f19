function display(~)
%DISPLAY Name the variable. MATLAB would list some of its properties.

printf('%s = graphics handle\n', inputname(1, false));
end
