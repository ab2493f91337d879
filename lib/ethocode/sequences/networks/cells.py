"""Three recurrent cells. Each takes one step: from its memory and the current behaviour, a new memory.

`drive` is what the current behaviour contributes, and `weights` are the recurrent weights. Both hold
one block for each of the cell's parts. The memory is a pair (h, c), of which only the LSTM uses c.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array
from jax.nn import relu, sigmoid

type Memory = tuple[Array, Array]
type Gates = dict[str, Array]


def relu_step(memory: Memory, drive: Array, weights: Array) -> tuple[Memory, Gates]:
    """No gates: everything is rewritten at every step."""
    h, c = memory
    return (relu(drive + h @ weights), c), {}


def gru_step(memory: Memory, drive: Array, weights: Array) -> tuple[Memory, Gates]:
    """One gate decides both what to keep and what to let in, and there is no output gate."""
    h, c = memory
    forget_x, reset_x, proposal_x = jnp.split(drive, 3, axis=-1)
    forget_h, reset_h, proposal_h = jnp.split(h @ weights, 3, axis=-1)
    forget = sigmoid(forget_x + forget_h)
    reset = sigmoid(reset_x + reset_h)
    proposal = jnp.tanh(proposal_x + reset * proposal_h)
    h = forget * h + (1 - forget) * proposal
    return (h, c), {"forget": forget, "reset": reset}


def lstm_step(memory: Memory, drive: Array, weights: Array) -> tuple[Memory, Gates]:
    """A protected store, c, behind three gates. A forget gate of 1 forgets nothing."""
    h, c = memory
    forget, admit, output, proposal = jnp.split(drive + h @ weights, 4, axis=-1)
    forget = sigmoid(forget)
    admit = sigmoid(admit)
    output = sigmoid(output)
    c = forget * c + admit * jnp.tanh(proposal)
    h = output * jnp.tanh(c)
    return (h, c), {"forget": forget, "input": admit, "output": output}


class Cell(NamedTuple):
    """A step function, and the number of blocks in its weights. A forget gate comes first."""

    step: Callable[[Memory, Array, Array], tuple[Memory, Gates]]
    n_blocks: int


CELLS = {"ReLU": Cell(relu_step, 1), "GRU": Cell(gru_step, 3), "LSTM": Cell(lstm_step, 4)}
