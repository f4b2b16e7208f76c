"""Features, the table's lookup, and the one think loop."""
