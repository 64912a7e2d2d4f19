"""Tables and .mat files, in and out. The libraries that read them load on first use."""
