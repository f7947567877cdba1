"""Send units out to be labelled in a spreadsheet, doccano or Label Studio, and take the corrections back."""
