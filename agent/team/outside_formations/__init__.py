"""Formation files written for other teams."""
