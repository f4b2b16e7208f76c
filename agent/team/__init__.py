"""Teams and formations as plain data, their files, and the built-in ones."""
