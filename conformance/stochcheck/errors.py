"""The one error that means "nothing could be judged"."""


class UsageError(Exception):
    """The command, the settings or the subject cannot be used. The message says why, in the user's terms."""
