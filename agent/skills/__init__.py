"""Skills: functions from what a player believes to a command."""
