"""Pipelines, and the cache and threads that run them."""
