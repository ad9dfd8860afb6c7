"""Spatial frequency content, the baseline that Itti, Koch and Niebur compare with."""

import cv2
import numpy as np

from salgui.maps import Maps, Plane
from salgui.parameters import parameter
from salgui.stage import Context, Stage
from salgui.traits import POSITIVE


class PatchSpectrum(Stage):
    """Counts the spatial frequencies that can be seen in each patch of each channel.

    Busy places score high whatever surrounds them, so noise fools it.
    """

    slot = "l1"
    kind = "patch-spectrum"
    title = "Frequency content (SFC)"
    equation = r"SFC = \#\{f \neq 0 : |\mathrm{FFT}(\mathrm{patch})(f)| > t\}"
    source = "Itti, Koch & Niebur, IEEE TPAMI 1998"
    order = 21
    provides = (POSITIVE,)
    keeps_layout = False

    patch: int = parameter(16, 4, 64, unit="px", help="The side of a patch.")
    contrast: float = parameter(
        1.0, 0.1, 20, unit="%", log=True, help="The amplitude of the faintest grating that counts."
    )

    def __call__(self, maps: Maps, context: Context) -> Maps:
        side = self.patch
        threshold = self.contrast / 100 * side**2 / 2
        # A real patch's spectrum is symmetric, so most columns stand for two.
        copies = np.where(2 * np.arange(side // 2 + 1) % side == 0, 1, 2)

        def counted(plane: Plane) -> Plane:
            image = plane.sampled(maps.shape)
            below, right = (-length % side for length in maps.shape)
            image = cv2.copyMakeBorder(image, 0, below, 0, right, cv2.BORDER_REFLECT)
            patches = image.reshape(len(image) // side, side, -1, side).swapaxes(1, 2)
            visible = np.abs(np.fft.rfft2(patches)) > threshold
            visible[..., 0, 0] = False
            return Plane.of_blocks(visible.sum(axis=2) @ copies, side)

        planes = dict(zip(maps, context.each(counted, maps.values()), strict=True))
        return Maps(planes, maps.shape)
