"""What every stage shares: errors, files, stored tables and the step runner."""
