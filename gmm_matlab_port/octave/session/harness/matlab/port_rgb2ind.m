function [codes, map] = port_rgb2ind(picture, varargin)
%PORT_RGB2IND rgb2ind, which lets the picture of a figure pass on its way into an animation.

if isa(picture, 'port_handle')
    [codes, map] = deal(picture);
else
    port_require(nargin == 1, 'rgb2ind that reduces colours');
    [codes, map] = rgb2ind(picture);
end
end
