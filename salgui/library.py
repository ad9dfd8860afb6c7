"""Running a model from Python."""

from salgui.engine.engine import Engine
from salgui.engine.pipeline import Changes
from salgui.engine.result import Result
from salgui.files.images import ImageLike, as_picture
from salgui.files.presets import PresetLike, load_preset


def run(image: ImageLike, preset: PresetLike = "sim", settings: Changes = None) -> Result:
    """Run a model on an image. Nothing is kept between calls.

    Parameters
    ----------
    image
        A path, a Pillow image, or a grey or RGB array.
    preset
        A built-in name, a preset file, an exported PNG or a `Pipeline`.
    settings
        Changes to it, named as for ``--set``: ``{"l3": "sigmoid", "l3.alpha": 0.5}``.

    Returns
    -------
    Result
        Its ``output`` is float32 at the image's size; its ``layers`` hold every map on the way.

    Examples
    --------
    >>> import numpy as np, salgui
    >>> salgui.run(np.eye(64), "sim").output.shape
    (64, 64)
    """
    pipeline = load_preset(preset).with_settings(settings)
    return Engine(cache_bytes=0).run(as_picture(image), pipeline)
