"""Normalisation by competition within each map."""

from salgui.maps import Maps
from salgui.ops.competition import promote_peaks
from salgui.parameters import parameter
from salgui.stage import Context, Stage
from salgui.traits import POSITIVE, UNIT


class PeakPromotion(Stage):
    """Promotes a map with one strong peak and suppresses a map with many alike."""

    slot = "l3"
    kind = "peaks"
    title = "Promote lone peaks, N(.)"
    provides = (POSITIVE, UNIT)

    threshold: float = parameter(0.1, 0, 1, help="Lower local maxima do not count as rivals.")

    def __call__(self, maps: Maps, context: Context) -> Maps:
        return context.per_plane(maps, lambda _, values: promote_peaks(values, self.threshold))
