"""The server's rules: its parameters, action models, pitch, play modes and flags."""
