"""From the server's reports to a Percept."""
