"""A round with the user's model: the worksheet that it is given, and what is taken from its answer."""
