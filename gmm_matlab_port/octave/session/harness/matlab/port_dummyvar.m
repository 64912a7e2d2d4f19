function D = port_dummyvar(groups)
%PORT_DUMMYVAR A column of zeros and ones for each group, from 1.

port_require(isnumeric(groups) && isvector(groups) && all(groups >= 1), 'dummyvar but for one vector of labels');
D = double(groups(:) == 1:max(groups));
end
