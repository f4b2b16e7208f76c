"""What the server would have told each player."""
