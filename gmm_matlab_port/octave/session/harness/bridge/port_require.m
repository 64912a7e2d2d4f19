function varargout = port_require(is_supported, what)
%PORT_REQUIRE Stop, unless the port has this form of a call. WHAT names the other forms.

if ~is_supported
    error('gmm_port:unsupported', 'The port has no %s.', what);
end
end
