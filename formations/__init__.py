"""The built-in formation files."""
