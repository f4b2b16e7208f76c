"""What people look at: the window, animations and the report on a run."""
