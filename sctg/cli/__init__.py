"""One file a command: flags in, one library call, records out."""
