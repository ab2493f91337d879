"""The real data sets and their simulated counterparts."""

from ethocode.data.real.finch import load_finch
from ethocode.data.real.flies import load_flies, load_optogenetic
from ethocode.data.real.hyenas import hyena_clan_years, load_hyenas
from ethocode.data.simulated.flies import simulate_flies
from ethocode.data.simulated.mice import simulate_mice
from ethocode.data.simulated.posture import simulate_posture
from ethocode.data.simulated.society import simulate_society
from ethocode.data.simulated.trajectories import simulate_trajectories
from ethocode.data.simulated.triplet import simulate_triplet

__all__ = [
    "hyena_clan_years",
    "load_finch",
    "load_flies",
    "load_hyenas",
    "load_optogenetic",
    "simulate_flies",
    "simulate_mice",
    "simulate_posture",
    "simulate_society",
    "simulate_trajectories",
    "simulate_triplet",
]
