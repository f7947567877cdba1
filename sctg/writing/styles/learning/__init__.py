"""Learn a style from published entries, in any language that has spaces between its words."""
