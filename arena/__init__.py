"""Playing matches, on the embedded engine or on a server, and reading their logs."""
