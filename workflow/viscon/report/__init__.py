"""How results reach a reader: tables, figures, contact sheets and the page."""
