"""The real data sets and their simulated counterparts."""

from ethocode.data.flies import load_flies
from ethocode.data.hyenas import hyena_clan_years, load_hyenas
from ethocode.data.simulated_flies import simulate_flies
from ethocode.data.simulated_society import simulate_society
from ethocode.data.simulated_triplet import simulate_triplet
from ethocode.data.flies import load_optogenetic
from ethocode.data.simulated_posture import simulate_posture
from ethocode.data.simulated_trajectories import simulate_trajectories

__all__ = [
    "hyena_clan_years",
    "load_flies",
    "load_hyenas",
    "simulate_flies",
    "simulate_society", "load_optogenetic", "simulate_posture", "simulate_trajectories",
    "simulate_triplet",
]
