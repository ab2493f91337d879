"""Run in ConIII's own environment: reads fights as JSON, and prints the seconds that a fit takes."""

import json
import sys

import numpy as np
from coniii.solvers import Pseudo
from threadpoolctl import threadpool_limits

from harness import timed

spins = 2 * np.array(json.load(sys.stdin)) - 1
with threadpool_limits(1):
    print(timed(lambda: Pseudo(spins).solve(), repeats=2)[1])  # the first run compiles
