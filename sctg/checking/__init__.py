"""Hold a text against what its record says."""
