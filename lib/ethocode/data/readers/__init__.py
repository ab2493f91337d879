"""Reading fights and sequences from the files that people really have."""
