"""Model folders, the hub, devices, engines, servers and the training loop. It knows tokens and tensors only."""
