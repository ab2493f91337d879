"""Running the notebooks and building the book from their results."""

# New objects between collections of garbage. At Python's usual 700, pages take a quarter longer.
RARE_COLLECTION = 100_000
