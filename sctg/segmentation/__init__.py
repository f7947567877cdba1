"""Split text into sentences or paragraphs."""
