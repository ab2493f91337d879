"""A recurrent network that predicts the next behaviour:

    h_t = cell(h_t-1, x_t),    p(x_t+1) = softmax(h_t W + D[x_t]).

The direct term D starts as the Markov chain's log-probabilities, so the memory h has only to learn
what the chain misses.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
import optax
from sklearn.utils.validation import check_is_fitted

from ethocode.arrays import Array, Seed
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences, in_states, labels_of
from ethocode.errors import TooLittleDataError, require_at_least, require_choice
from ethocode.parallel.progress import progress
from ethocode.sequences.base import SequenceModel
from ethocode.sequences.markov.transitions import transition_counts
from ethocode.sequences.networks.cells import CELLS, Gates, Memory
from ethocode.sequences.networks.streams import Streams

type Parameters = dict[str, Any]
N_STREAMS = 32  # the training data is cut into this many pieces, which are read side by side
WINDOW = 64  # errors are traced back this many steps, though the memory is carried on
LEARNING_RATE = 0.02
WEIGHT_DECAY = 0.1
DROPOUT = 0.1


class RecurrentModel(SequenceModel):
    """A recurrent network that predicts each state from all those before it.

    Parameters
    ----------
    cell : {"ReLU", "GRU", "LSTM"}
    n_units : int
        The size of its memory.
    n_epochs : int
        The number of passes through the data.
    random_state : int, Generator or None
        The seed.

    Examples
    --------
    >>> import ethocode as ec
    >>> recordings = [[0, 1, 0, 2] * 100]
    >>> model = ec.RecurrentModel("GRU", n_units=4, n_epochs=1).fit(recordings)
    >>> model.surprise(recordings)[0].shape
    (399,)
    """

    def __init__(
        self, cell: str = "LSTM", *, n_units: int = 96, n_epochs: int = 8, random_state: Seed = 0
    ) -> None:
        self.cell = cell
        self.n_units = n_units
        self.n_epochs = n_epochs
        self.random_state = random_state

    def fit(self, sequences: SequencesLike, y: None = None) -> Self:
        """Minimise the cross-entropy of each next state, with AdamW."""
        require_choice("cell", self.cell, CELLS)
        require_at_least(1, n_units=self.n_units, n_epochs=self.n_epochs)
        recordings = as_sequences(sequences)
        rng = np.random.default_rng(self.random_state)
        states = np.concatenate(recordings.arrays)
        begins = np.concatenate([np.arange(length) == 0 for length in recordings.lengths])
        n_streams = min(N_STREAMS, len(states) // (2 * WINDOW))
        if n_streams == 0:
            raise TooLittleDataError(f"A network needs at least {2 * WINDOW} steps to learn from.")
        n_windows = len(states) // (n_streams * WINDOW)
        n_updates = self.n_epochs * n_windows

        parameters = self._initial(recordings, rng)
        training = parameters, _optimiser(n_updates).init(parameters)
        steps = np.arange(n_streams * n_windows * WINDOW).reshape(n_streams, n_windows, WINDOW)
        for _ in progress(range(self.n_epochs), f"Training the {self.cell}", self.n_epochs):
            now = (steps.transpose(1, 2, 0) + rng.integers(len(states))) % len(states)
            later = (now + 1) % len(states)
            keys = jax.random.split(jax.random.key(rng.integers(2**31)), n_windows)
            windows = states[now], begins[now], states[later], ~begins[later], keys
            training = jax.block_until_ready(_epoch(self.cell, n_updates, training, windows))
        self.parameters_ = jax.device_get(training[0])
        self.states_ = labels_of(sequences)
        return self

    def surprise(self, sequences: SequencesLike) -> list[Array]:
        """For each recording, -log2 p of every state but the first. States are matched by label."""
        return [each[:-1] / np.log(2) for each in self._read(sequences, _surprises)]

    def activity(self, sequences: SequencesLike) -> list[dict[str, Array]]:
        """For each recording, "h" and every gate after each step, shape (n_steps, n_units)."""
        return self._read(sequences, _activity)

    def generate(self, like: SequencesLike, random_state: Seed = 0) -> Sequences:
        """New recordings with the same first states and lengths, each step fed back as input."""
        recordings = self._checked(like)
        streams = Streams(recordings.arrays)
        uniforms = np.random.default_rng(random_state).random(streams.states.shape, np.float32)
        drawn = _run_free(self.cell, self.parameters_, streams.states, streams.begins, uniforms)
        paths = np.asarray(drawn)
        return recordings.with_arrays(streams.unpack(paths)).merged_like(recordings)

    def _checked(self, sequences: SequencesLike) -> Sequences:
        check_is_fitted(self)
        return in_states(sequences, self.states_, len(self.parameters_["direct"]))

    def _initial(self, recordings: Sequences, rng: np.random.Generator) -> Parameters:
        n = recordings.n_states
        units = self.n_units
        n_blocks = CELLS[self.cell].n_blocks
        counts = transition_counts(recordings, 1)[0] + 0.1
        bias = np.zeros(n_blocks * units)
        recurrent = rng.normal(0, 0.5 / np.sqrt(units), (units, n_blocks * units))
        if n_blocks > 1:
            bias[:units] = 2  # gates start out inclined to remember, for about eight steps
        else:
            recurrent = 0.2 * recurrent + 0.8 * np.eye(units)
        parameters = {
            "drive": rng.normal(0, 0.1, (n, n_blocks * units)),
            "bias": bias,
            "recurrent": recurrent,
            "readout": rng.normal(0, 0.01, (units, n)),
            "direct": np.log(counts / counts.sum(axis=1, keepdims=True)),
        }
        return jax.tree.map(jnp.asarray, parameters)

    def _read(self, sequences: SequencesLike, measure: Callable[..., Any]) -> list[Any]:
        """Run through each recording from a blank memory, and `measure` something at every step."""
        streams = Streams(self._checked(sequences).arrays)
        measured = measure(self.cell, self.parameters_, streams.states, streams.begins)
        leaves, shape = jax.tree.flatten(jax.device_get(measured))
        return [
            jax.tree.unflatten(shape, each)
            for each in zip(*map(streams.unpack, leaves), strict=True)
        ]


def _unless(begins: jax.Array, memory: Memory) -> Memory:
    """A new recording starts from a blank memory."""
    return jnp.where(begins[:, None], 0, memory[0]), jnp.where(begins[:, None], 0, memory[1])


def _blank(parameters: Parameters, n_streams: int) -> Memory:
    zeros = jnp.zeros((n_streams, len(parameters["recurrent"])))
    return zeros, zeros


def _step(
    cell: str, parameters: Parameters, memory: Memory, states: jax.Array
) -> tuple[Memory, Gates]:
    drive = parameters["drive"][states] + parameters["bias"]
    return CELLS[cell].step(memory, drive, parameters["recurrent"])


def _logits(parameters: Parameters, h: jax.Array, states: jax.Array) -> jax.Array:
    """For a run of steps."""
    # In one product, the gradient would be split among the cores, and be rounded by their number.
    remembered = jax.lax.map(lambda now: now @ parameters["readout"], h)
    return remembered + parameters["direct"][states]


def _unroll(
    cell: str, parameters: Parameters, memory: Memory, states: jax.Array, begins: jax.Array
) -> tuple[Memory, tuple[jax.Array, Gates]]:
    def step(memory: Memory, inputs: tuple[jax.Array, jax.Array]) -> tuple[Memory, Any]:
        memory, gates = _step(cell, parameters, _unless(inputs[1], memory), inputs[0])
        return memory, (memory[0], gates)

    return jax.lax.scan(step, memory, (states, begins))


@partial(jax.jit, static_argnums=0)
def _activity(cell: str, parameters: Parameters, states: jax.Array, begins: jax.Array) -> Gates:
    _, (h, gates) = _unroll(cell, parameters, _blank(parameters, states.shape[1]), states, begins)
    return {"h": h, **gates}


@partial(jax.jit, static_argnums=0)
def _surprises(
    cell: str, parameters: Parameters, states: jax.Array, begins: jax.Array
) -> jax.Array:
    """In nats. A step at a time, since every step's logits together could fill the memory."""

    def surprise(step: tuple[jax.Array, jax.Array, jax.Array]) -> jax.Array:
        h, now, following = step
        [logits] = _logits(parameters, h[None], now[None])
        return optax.softmax_cross_entropy_with_integer_labels(logits, following)

    h = _activity(cell, parameters, states, begins)["h"]
    return jax.lax.map(surprise, (h, states, jnp.roll(states, -1, 0)))


@partial(jax.jit, static_argnums=0)
def _run_free(
    cell: str, parameters: Parameters, given: jax.Array, begins: jax.Array, uniforms: jax.Array
) -> jax.Array:
    """States drawn one after another, except that each recording begins as `given`."""

    def step(carried: tuple[Memory, jax.Array], inputs: Any) -> tuple[Any, jax.Array]:
        memory, drawn = carried
        given, begins, uniform = inputs
        states = jnp.where(begins, given, drawn)
        memory, _ = _step(cell, parameters, _unless(begins, memory), states)
        [chances] = jax.nn.softmax(_logits(parameters, memory[0][None], states[None]))
        passed = jnp.cumsum(chances[:, :-1], axis=1) < uniform[:, None]
        return (memory, passed.sum(axis=1, dtype=states.dtype)), states

    start = _blank(parameters, given.shape[1]), given[0]
    return jax.lax.scan(step, start, (given, begins, uniforms))[1]


def _optimiser(n_updates: int) -> Any:
    rate = optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, 2, n_updates + 2)
    decayed = {"drive": True, "bias": False, "recurrent": True, "readout": True, "direct": False}
    descent = optax.adamw(rate, weight_decay=WEIGHT_DECAY, mask=decayed)
    return optax.chain(optax.clip_by_global_norm(1), descent)


@partial(jax.jit, static_argnums=(0, 1))  # so that a refit to the same shape needn't compile
def _epoch(cell: str, n_updates: int, training: Any, windows: tuple[jax.Array, ...]) -> Any:
    optimiser = _optimiser(n_updates)

    def loss(parameters: Parameters, memory: Memory, window: tuple[jax.Array, ...]) -> Any:
        states, begins, following, counted, key = window
        memory, (h, _) = _unroll(cell, parameters, memory, states, begins)
        h *= jax.random.bernoulli(key, 1 - DROPOUT, h.shape[1:]) / (1 - DROPOUT)
        logits = _logits(parameters, h, states)
        surprise = optax.softmax_cross_entropy_with_integer_labels(logits, following)
        return jnp.mean(surprise * counted), memory

    def update(carried: Any, window: tuple[jax.Array, ...]) -> tuple[Any, None]:
        (parameters, moments), memory = carried
        gradient, memory = jax.grad(loss, has_aux=True)(parameters, memory, window)
        changes, moments = optimiser.update(gradient, moments, parameters)
        return ((optax.apply_updates(parameters, changes), moments), memory), None

    blank = _blank(training[0], windows[0].shape[-1])
    return jax.lax.scan(update, (training, blank), windows)[0][0]
