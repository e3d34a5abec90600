"""Algorithms on arrays. Nothing here knows a model or HTTP."""
