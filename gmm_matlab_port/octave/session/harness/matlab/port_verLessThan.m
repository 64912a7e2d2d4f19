function is_older = port_verLessThan(name, wanted)
%PORT_VERLESSTHAN verLessThan, for the products of port_ver.

product = port_ver(name);
if isempty(product)
    error('MATLAB:verLessThan:missingToolbox', 'The toolbox ''%s'' is not there.', name);
end
is_older = compare_versions(product.Version, wanted, '<');
end
