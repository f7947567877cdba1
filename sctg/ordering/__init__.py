"""Put facts in the order in which they are best told."""
