"""Indexes pictures and embeds them."""
