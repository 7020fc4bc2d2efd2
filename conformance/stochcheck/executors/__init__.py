"""Carry out a whole run: in this process, or spread over workers by pytest-xdist."""
