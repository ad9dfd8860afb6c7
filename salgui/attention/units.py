"""The leaky integrate-and-fire unit.

``C dV/dt = I - Gleak (V - Eleak) - Ginh (V - Einh)``, with potentials measured from rest in
units of the firing threshold, conductances in units of the leak, and times in milliseconds.
"""

import math
from typing import Any

import numpy as np

THRESHOLD = 1.0


def membrane(potential: Any, current: Any, conductance: Any, time: float, tau: float) -> Any:
    """The potential after ``time``: exact while the current and the conductance hold still.

    ``current`` includes ``Ginh Einh``, and ``tau`` is ``C / Gleak``.
    """
    total = 1 + conductance
    target = current / total
    return target + (potential - target) * np.exp(total * (-time / tau))


def time_to_threshold(current: float, tau: float) -> float:
    """How long a constant current, above the threshold, takes to fire a unit at rest."""
    return -tau * math.log1p(-THRESHOLD / current)
