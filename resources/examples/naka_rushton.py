import numpy as np

from salgui import Pointwise, parameter
from salgui.traits import POSITIVE, UNIT


class NakaRushton(Pointwise):
    """Saturates as a neuron does: half of the top response at a chosen contrast."""

    slot = "l3"
    kind = "naka-rushton"
    title = "Naka-Rushton"
    equation = r"z = \frac{|r|^n}{|r|^n + c^n}"
    source = "Naka & Rushton 1966"
    provides = (POSITIVE, UNIT)

    half: float = parameter(1.0, 0.01, 10, log=True, help="The contrast c that gives one half.")
    power: float = parameter(2.0, 0.5, 4, help="The exponent n: how steeply the response rises.")

    def response(self, key, values):
        raised = np.abs(values, dtype=float) ** self.power
        return raised / (raised + self.half**self.power)
