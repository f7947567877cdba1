"""Model folders, devices, the training loop and the shipped models."""
