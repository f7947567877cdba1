"""Writing through an OpenAI-compatible server."""
