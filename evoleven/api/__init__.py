"""The functions that `evoleven` exports, one topic a module."""
