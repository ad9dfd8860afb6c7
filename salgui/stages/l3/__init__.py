"""L3: the second non-linearity."""
