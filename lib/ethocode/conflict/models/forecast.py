"""A forecaster: who is missing from this fight, given only the fights before it, and the clock?

Each remembered fight fades as exp(-age / span), at five spans at once. At each span, it gives
clues about its participants: that they have been fighting, that they fought with those now in
view, and that they were in a fight like this one. A conditional logit weighs the clues.

The clues and constants were chosen on the hyenas of `exemplar.DEVELOPED_ON`, and on no others.
"""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ethocode.arrays import Array
from ethocode.conflict.models.base import checked_for, learnable
from ethocode.conflict.models.choice import fit_weights, log_chances
from ethocode.conflict.models.exemplar import similarity
from ethocode.conflict.models.marking import hide_each, share_of_guess
from ethocode.data.fights import Fights, FightsLike, names_of
from ethocode.errors import InputError, TooLittleDataError, require_at_least
from ethocode.parallel.blas import one_blas_thread
from ethocode.parallel.progress import progress

DAY = 24 * 60
SPANS = np.array([10, 120, 2 * DAY, 15 * DAY, 150 * DAY])  # minutes
UNTIMED_GAP = 60  # minutes between fights that have no times
PENALTY = 10
MOST_CANDIDATES = 300_000  # the weights are fitted to the latest guesses, with this many in all


class ForecastModel(BaseEstimator):
    """Gives each candidate a probability of being the one missing, from earlier fights alone.

    It uses who fought, and when. It uses no roll call, kinship or direction of acts. Fights with
    no times are taken to be an hour apart.

    Parameters
    ----------
    n_remembered : int
        It knows only this many of the latest fights.

    Attributes
    ----------
    weights_ : array, shape (30,)
        Of six kinds of clue, each at spans of 10 minutes, 2 hours, and 2, 15 and 150 days.
    fights_, minutes_ : arrays
        The fights that it remembers, and their times.

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = ec.Fights([[1, 1, 0, 0]] * 30 + [[0, 0, 1, 1]] * 30, ["Ash", "Bay", "Elm", "Fir"])
    >>> ec.ForecastModel().fit(fights[:40]).score(fights[40:])
    1.0
    """

    def __init__(self, n_remembered: int = 2000) -> None:
        self.n_remembered = n_remembered

    def fit(self, X: FightsLike, y: None = None) -> Self:
        """Learn the weights by guessing each of these fights from those before it."""
        require_at_least(1, n_remembered=self.n_remembered)
        fights = learnable(X)
        timed = isinstance(X, Fights) and X.times is not None
        minutes = _minutes(X, len(fights), -np.inf if timed else 0, timed)
        n_candidates = np.cumsum(fights[::-1].sum(axis=1)) * fights.shape[1]
        first = len(fights) - max(int(np.searchsorted(n_candidates, MOST_CANDIDATES)), 1)
        with one_blas_thread():
            _, clues, in_view, hidden = zip(*self._guesses(fights, minutes, first), strict=True)
        self.weights_ = fit_weights(
            np.vstack(clues), np.vstack(in_view), np.hstack(hidden), PENALTY
        )
        self.n_features_in_ = fights.shape[1]
        self.names_ = names_of(X)
        self.timed_ = timed
        self._remember(fights, minutes)
        return self

    def partial_fit(self, X: FightsLike, y: None = None) -> Self:
        """Remember some later fights. The weights stay as they are."""
        if not hasattr(self, "weights_"):
            return self.fit(X)
        self._remember(*self._followed_by(X))
        return self

    def forecast(self, X: FightsLike) -> pd.DataFrame:
        """Hide each participant of some later fights, each guessed from all the fights before it.

        Returns a row for each guess: its ``fight``, the ``hidden`` individual's column, the
        ``credit`` for naming it, and the ``bits`` of surprise at it. The model is unchanged.
        """
        fights, minutes = self._followed_by(X)
        first = len(self.fights_)
        if not fights[first:].any():
            raise TooLittleDataError("There is no participant to guess.")
        rows: list[tuple[int, int, float, float]] = []
        with one_blas_thread():
            for row, clues, in_view, hidden in self._guesses(fights, minutes, first):
                logs = log_chances(clues, self.weights_, in_view)
                truth = np.arange(len(hidden)), hidden
                marks = share_of_guess(-logs)[truth], -logs[truth] / np.log(2)
                rows += zip([row - first] * len(hidden), hidden, *marks, strict=True)
        return pd.DataFrame(rows, columns=["fight", "hidden", "credit", "bits"])

    def score(self, X: FightsLike, y: None = None) -> float:
        """The share of the hidden participants that `forecast` names."""
        return float(self.forecast(X)["credit"].mean())

    def correct_guesses(self, X: FightsLike) -> Array:
        """How many of each fight's participants `forecast` names."""
        guesses = self.forecast(X)
        return np.bincount(guesses["fight"], guesses["credit"], len(checked_for(self, X)))

    def predict_proba(self, X: FightsLike) -> Array:
        """[f, i]: the chance that i is the one missing from fight f, of which `X` has those in view.

        Each row is taken as the next fight after those that the model remembers. If everyone is in
        view, its chances are all zero.
        """
        fights, minutes = self._followed_by(X)
        first = len(self.fights_)
        in_view = fights[first:].astype(float)
        times = (
            minutes[first:]
            if self.timed_
            else np.full(len(in_view), self.minutes_[-1] + UNTIMED_GAP)
        )
        past = self.fights_.astype(float)
        chances = np.zeros(in_view.shape)
        for row in np.flatnonzero(~in_view.all(axis=1)):
            seen = in_view[row : row + 1]
            clues = clues_about(seen, past, times[row] - self.minutes_)
            chances[row] = np.exp(log_chances(clues, self.weights_, seen))[0]
        return chances

    def _guesses(
        self, fights: Array, minutes: Array, first: int
    ) -> Iterator[tuple[int, Array, Array, Array]]:
        """For each fight from row `first`: its row, and its guesses' clues, those in view, and answers."""
        table = fights.astype(float)
        for row in progress(range(first, len(table)), "Forecasting", len(table) - first):
            _, hidden, in_view = hide_each(table[row : row + 1])
            known = slice(max(row - self.n_remembered, 0), row)
            ages = minutes[row] - minutes[known]
            yield row, clues_about(in_view, table[known], ages), in_view, hidden

    def _followed_by(self, X: FightsLike) -> tuple[Array, Array]:
        check_is_fitted(self)
        later = checked_for(self, X)
        minutes = _minutes(X, len(later), self.minutes_[-1], self.timed_)
        return np.vstack([self.fights_, later]), np.append(self.minutes_, minutes)

    def _remember(self, fights: Array, minutes: Array) -> None:
        self.fights_ = fights[-self.n_remembered :].copy()
        self.minutes_ = minutes[-self.n_remembered :]


def clues_about(in_view: Array, past: Array, ages: Array) -> Array:
    """Shape (n_guesses, n_individuals, 30), from `past` fights that are so many minutes old."""
    fading = np.exp(-ages / SPANS[:, None])
    alike = similarity(in_view, past)
    squared = alike * alike
    relevance = np.stack([in_view @ past.T, squared, squared * squared * alike])
    faded = (relevance[:, :, None] * fading).reshape(3 * len(in_view) * len(SPANS), len(past))
    with_them, like_this, much_like_this = (faded @ past).reshape(3, -1, len(SPANS), past.shape[1])
    own = np.broadcast_to(fading @ past, (len(in_view), len(SPANS), past.shape[1]))
    n_participants = in_view.sum(axis=1)[:, None, None] + 1
    # What is added before each logarithm sets how faint a memory can still matter.
    clues = [
        np.log(own + 0.05),
        np.log(own + 1),
        np.log(own + 0.05) * np.log(n_participants),
        np.log(with_them + 0.05),
        np.log(like_this + 0.01),
        np.log(much_like_this + 0.003),
    ]
    return np.concatenate(clues, axis=1).transpose(0, 2, 1)


def _minutes(X: FightsLike, n_fights: int, last: float, timed: bool) -> Array:
    """When each fight began, checked to be in order and no earlier than `last`."""
    if not timed:
        return last + UNTIMED_GAP * np.arange(1.0, n_fights + 1)
    if not isinstance(X, Fights) or X.times is None:
        raise InputError("The model was fitted to fights with times, so these need times too.")
    minutes = (X.times - np.datetime64(0, "s")) / np.timedelta64(1, "m")
    if not (np.diff(minutes, prepend=last) >= 0).all():
        raise InputError("A forecast needs fights in time order, after all those that it knows.")
    return minutes
