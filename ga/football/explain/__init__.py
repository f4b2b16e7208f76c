"""What a team's table does, in words."""
