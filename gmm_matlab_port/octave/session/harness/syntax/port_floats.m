function X = port_floats(X)
%PORT_FLOATS Integers and logical values as doubles, whose arithmetic neither rounds nor saturates.

if ~isfloat(X)
    X = double(X);
end
end
