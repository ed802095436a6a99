"""Groups of pictures that must share a fold: near-copies, and the scenes that a user names."""
