"""L1: linear filters."""
