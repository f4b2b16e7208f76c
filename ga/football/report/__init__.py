"""What a report says of football runs."""
