"""Find, plan, write and measure the structure of a document."""

__version__ = "0.1.0"
