"""Choose a check's cases, within the user's points and ranges."""
