"""L5: codes."""
