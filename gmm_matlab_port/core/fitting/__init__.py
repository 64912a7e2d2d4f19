"""EM: the M step, and the drivers that alternate it with sweeps."""
