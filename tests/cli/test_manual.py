"""The manual's examples are run as they stand, its lists are whole and its links lead somewhere."""

import re

import salgui
from salgui.files.presets import parse_preset
from tests.commands import salgui_command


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


def listed(config, page):
    text = (config.rootpath / "docs" / page).read_text(encoding="utf-8")
    return sorted(re.findall(r"\| \[`(\w+)`\]\(", text))


def test_every_public_name_is_listed_and_exists(pytestconfig):
    assert listed(pytestconfig, "library.md") == sorted(salgui.__all__)
    assert [getattr(salgui, name).__name__ for name in salgui.__all__] == salgui.__all__


def test_every_command_is_listed_with_a_whole_summary(pytestconfig, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = salgui_command("--help").out.partition("Commands:\n")[2].splitlines()
    assert listed(pytestconfig, "commands.md") == [line.split()[0] for line in lines]
    assert not [line for line in lines if line.endswith("...")]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_resolve(pytestconfig):
    broken = []
    for page in (pytestconfig.rootpath / "docs").rglob("*.md"):
        for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text(encoding="utf-8")):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert not broken
