"""Widgets that know nothing of the application's state."""
