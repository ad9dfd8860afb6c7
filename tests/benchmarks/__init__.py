"""Speed measurements: ``python -m tests.benchmarks [GROUP [NAME ...]]``.

Each ``bench_GROUP`` module has ``rows(names)``, which yields `Row` objects.
"""
