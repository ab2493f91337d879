"""Who takes part: models of fights, after Daniels, Krakauer & Flack (2012)."""
