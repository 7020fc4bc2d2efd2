"""Subjects for the laws whose parameters are arrays. `plain`, `single` and `unlike` are correct; `faulty` is not."""
