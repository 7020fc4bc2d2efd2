"""Try a check on some cases: call the subject, and judge its answers."""
