"""The prompt layouts, and training pairs in them."""
