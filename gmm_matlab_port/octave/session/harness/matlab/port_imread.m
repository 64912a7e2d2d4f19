function [pixels, varargout] = port_imread(file, varargin)
%PORT_IMREAD imread, with the class and the channels of the file. Octave judges by the pixels.

[pixels, varargout{1:nargout - 1}] = imread(file, varargin{:});
found = file_in_path([IMAGE_PATH(), pathsep(), path()], tilde_expand(file));
if isempty(found) || ~(islogical(pixels) || ismatrix(pixels))
    return
end
mode = port_call('image_mode', found);
if islogical(pixels) && ~strcmp(mode, '1')
    type = merge(mode(1) == 'I', 'uint16', 'uint8');
    pixels = cast(pixels, type) * merge(mode(1) == 'P', 1, intmax(type));
end
if strncmp(mode, 'RGB', 3) && ismatrix(pixels)
    pixels = repmat(pixels, 1, 1, 3);
end
end
