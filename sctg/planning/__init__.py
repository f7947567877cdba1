"""Make a plan for a document that is yet to be written."""
