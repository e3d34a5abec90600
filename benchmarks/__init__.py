"""Measurements of a running server. Run them with `make bench` and `make load`."""
