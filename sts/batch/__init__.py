"""Scoring files of any size: in flat memory, on all cores, or on a Dask cluster."""
