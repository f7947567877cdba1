"""Records, streams, errors and schemas."""
