"""The one exception that reaches the user as a message, with exit status 2."""


class RfckitError(Exception):
    """The tool cannot do its job. The message names the file or setting, the cause and, if known, the cure."""
