"""Forward passes over many documents, each with a cache of its own."""
