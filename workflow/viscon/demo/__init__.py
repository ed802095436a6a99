"""The synthetic study: drawn scenes with captions in four languages."""
