"""What a study of labelled behaviour asks: how long memory lasts, and whether groups differ."""
