"""L2: the first non-linearity."""
