"""Measures the labels: against gold files, against blind sheets, and against the literal rules."""
