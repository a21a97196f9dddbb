"""The exception for invalid user input."""


class InputError(ValueError):
    """An invalid input file, text or setting. The message names the location, the cause and the fix."""
