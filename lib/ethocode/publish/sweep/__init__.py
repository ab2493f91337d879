"""One notebook over many values of a parameter."""
