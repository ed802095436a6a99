"""How pictures constrain the grammar of their descriptions."""
