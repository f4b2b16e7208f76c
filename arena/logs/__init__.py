"""Game logs in rcssserver's text form: reading, writing, and what they say about a match."""
