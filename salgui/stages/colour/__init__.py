"""Colour: from the picture to channels."""
