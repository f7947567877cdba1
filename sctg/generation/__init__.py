"""Write a document unit by unit to a plan."""
