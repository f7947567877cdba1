"""Write from facts, and keep to them."""
