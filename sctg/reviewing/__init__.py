"""Hold a document's structure against a norm, and propose a better order."""
