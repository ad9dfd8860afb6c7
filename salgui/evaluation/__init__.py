"""Datasets, metrics, sweeps and training."""
