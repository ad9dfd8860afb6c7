"""L4: weights."""
