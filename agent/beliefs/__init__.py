"""What a player believes, and how each percept changes it."""
