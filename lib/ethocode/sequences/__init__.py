"""What follows what: the analysis of sequences of behavioural states."""
