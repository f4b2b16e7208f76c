"""A match as one self-contained web page."""
