"""Corpora as they are distributed: importing, cleaning and splitting."""
