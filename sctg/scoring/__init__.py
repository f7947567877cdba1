"""Measure generated documents."""
