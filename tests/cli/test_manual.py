"""The manual's examples are run as they stand."""

import re

from salgui.files.presets import parse_preset


def blocks(config, page, language):
    text = (config.rootpath / "docs" / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_library_page(pytestconfig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("".join(blocks(pytestconfig, "library.md", "python")), names)
    assert names["tried"].computed[0] == "l3"
    saved = {path.name for path in tmp_path.iterdir()}
    assert saved == {"mine.toml", "map.png", "l3.npz", "overview.pdf"}


def test_the_short_preset(pytestconfig):
    (text,) = blocks(pytestconfig, "files.md", "toml")
    assert parse_preset(text).settings()["l3.alpha"] == 0.5
