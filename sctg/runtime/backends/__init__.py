"""The ways to sample from a model that runs in this process."""
