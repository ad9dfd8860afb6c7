"""A toolbox for seeing how low-level vision models work.

>>> import salgui
>>> salgui.run("photo.jpg", "sim").output  # doctest: +SKIP
"""

from importlib import import_module
from typing import Any

# Resolved on first use, so that `import salgui` and `salgui --help` cost nothing.
_HOMES = {
    "run": "salgui.library",
    "load_preset": "salgui.files.presets",
    "save_preset": "salgui.files.presets",
    "preset_names": "salgui.files.presets",
    "Pipeline": "salgui.engine.pipeline",
    "Result": "salgui.engine.result",
    "load_plugin": "salgui.engine.plugins",
    "open_dataset": "salgui.evaluation.datasets",
    "ImportOptions": "salgui.evaluation.datasets",
    "evaluate": "salgui.evaluation.scoring",
    "sweep": "salgui.evaluation.sweeps",
    "probe": "salgui.engine.probe",
    "compare": "salgui.engine.comparison",
    "scan": "salgui.attention.scanpath",
    "Scanpath": "salgui.attention.scanpath",
    "Attention": "salgui.attention.settings",
    "search_experiments": "salgui.attention.experiments",
    "sample": "salgui.files.samples",
    "read_picture": "salgui.files.images",
    "save_result": "salgui.files.results",
    "save_layer": "salgui.files.results",
    "save_view": "salgui.files.plates",
    "figure_of": "salgui.files.plates",
    "learn_vocabulary": "salgui.evaluation.vocabulary",
    "c2_vectors": "salgui.evaluation.vocabulary",
    "compare_scanpaths": "salgui.evaluation.scanpaths",
    "run_video": "salgui.files.video_results",
    "save_video": "salgui.files.video_results",
    "comparison_figure": "salgui.files.comparisons",
    "save_report": "salgui.evaluation.reports",
    "reproduce": "salgui.evaluation.reproduction",
    "line_profile": "salgui.engine.perception",
    "patch_means": "salgui.engine.perception",
    "train": "salgui.evaluation.training.validation",
    "tune": "salgui.evaluation.training.tuning",
    "learn_ecsf": "salgui.evaluation.training.svm",
    "describe": "salgui.files.descriptors",
    "save_descriptors": "salgui.files.descriptors",
    "ReadOut": "salgui.stage",
    "Picture": "salgui.picture",
    "Key": "salgui.maps",
    "Maps": "salgui.maps",
    "Plane": "salgui.maps",
    "Context": "salgui.stage",
    "Pointwise": "salgui.stage",
    "Stage": "salgui.stage",
    "parameter": "salgui.parameters",
    "SalguiError": "salgui.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'salgui' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
