function port_imwrite(picture, varargin)
%PORT_IMWRITE imwrite, but for the picture of a figure.

if isa(picture, 'port_handle')
    port_call('notice', 'The picture of a figure is not written here. See --figures.');
else
    imwrite(picture, varargin{:});
end
end
