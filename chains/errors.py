class InputError(ValueError):
    """A fault that the user can mend. The message is fit to show: it gives the cause and the remedy."""
