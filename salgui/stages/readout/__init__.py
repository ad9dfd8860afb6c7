"""Read-outs: from many maps to one result."""
