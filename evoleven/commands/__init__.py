"""The command line, one topic a module. Each module has an `app` holding its commands.

A module imports heavy libraries inside its commands, so that `--help` stays instant.
"""
