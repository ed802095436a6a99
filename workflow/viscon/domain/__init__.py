"""The concepts that all stages share."""
