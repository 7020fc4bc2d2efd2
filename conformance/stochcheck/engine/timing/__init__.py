"""Fit a run to its minutes: time the subject, share the time out, and shrink each check that needs it."""
