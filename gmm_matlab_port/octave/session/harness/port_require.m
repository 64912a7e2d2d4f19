function varargout = port_require(is_supported, what)
%PORT_REQUIRE Stop, unless the port has this form of a call. WHAT names the other forms.

if ~is_supported
    port_call('refuse', ['The port has no ', what, '.']);
end
end
