"""Networks with 8-bit weights, run by kernels that numba compiles for this CPU."""
