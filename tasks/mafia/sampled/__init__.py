"""The kernels that play games with at most one cop. Each is the sampled twin of a solver."""
