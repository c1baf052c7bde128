"""One use case a file, named as the user calls it. The fronts call these."""
