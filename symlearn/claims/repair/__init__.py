"""Search for the nearest true claim to a false one."""
