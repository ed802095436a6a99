"""Files in and out: text, tables, archives and downloads. Nothing here knows what a caption is."""
