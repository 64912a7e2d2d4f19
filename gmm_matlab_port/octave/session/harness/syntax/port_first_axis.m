function along = port_first_axis(X)
%PORT_FIRST_AXIS The first dimension whose length is not 1, along which MATLAB's functions work.

along = [find(size(X) ~= 1, 1), 1](1);
end
