"""German as it is typed on a keyboard without umlauts."""

SPELLINGS = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}
