"""Pure array functions: pyramids, kernels, windows."""
