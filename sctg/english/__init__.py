"""All that knows English: abbreviations, numbers, dates, names, small words and verbs."""
