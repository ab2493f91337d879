"""Random inputs for property-based tests."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

fight_tables = arrays(
    np.uint8, st.tuples(st.integers(1, 12), st.integers(2, 7)), elements=st.integers(0, 1)
).filter(np.any)
recordings = st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=30), min_size=1, max_size=4)
