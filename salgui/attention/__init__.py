"""Winner-take-all dynamics on any saliency map."""
