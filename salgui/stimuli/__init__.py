"""Generated displays. Every class declared here appears in the stimulus lab."""
