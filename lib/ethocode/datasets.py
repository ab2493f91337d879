"""The real data sets and their simulated counterparts."""

from ethocode.data.flies import load_flies
from ethocode.data.hyenas import hyena_clan_years, load_hyenas
from ethocode.data.simulated_flies import simulate_flies
from ethocode.data.simulated_society import simulate_society

__all__ = ["hyena_clan_years", "load_flies", "load_hyenas", "simulate_flies", "simulate_society"]
