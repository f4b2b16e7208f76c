"""Reports on runs: groups and tests, figures, and the page that holds them."""
