"""Give each unit its discourse role."""
