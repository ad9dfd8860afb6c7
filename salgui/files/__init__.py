"""Reading and writing images, presets and exports."""
