"""Limits on what is read, each well above real use. The manual states them."""

MB = 10**6

ID_CHARACTERS = 255
CAPTION_FILE_BYTES = 1000 * MB  # after unpacking
BOX_FILE_BYTES = 10_000 * MB  # streamed, so it may be larger
WORKBOOK_BYTES = 250 * MB  # after unpacking

UNPACKED_BYTES = 200_000 * MB
ARCHIVE_MEMBERS = 2_000_000
# Photographs hardly shrink, and text shrinks about tenfold. A small archive may do as it likes.
EXPANSION = 200
ALWAYS_ALLOWED_BYTES = 100 * MB


def unpacked_limit(packed_bytes: int, most: int) -> int:
    """How many bytes may come out of a compressed file."""
    return min(most, max(ALWAYS_ALLOWED_BYTES, EXPANSION * packed_bytes))
