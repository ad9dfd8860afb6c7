"""``salgui prepare``."""

from salgui.cli.terminal import progress


def command() -> None:
    """Compile every model once, so that none pauses on first use."""
    from salgui.attention.scanpath import scan
    from salgui.files.presets import preset_names
    from salgui.files.samples import SAMPLES, sample
    from salgui.library import run

    picture = sample(next(iter(SAMPLES))).within(256)
    with progress("Compiling", len(preset_names())) as report:
        for done, name in enumerate(preset_names(), 1):
            run(picture, name)
            report(done, len(preset_names()))
    scan(picture)
