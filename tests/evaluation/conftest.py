import pytest

from tests.evaluation.study import write_study


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    """Keep unfinished jobs out of the real home."""
    for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "cache"))
    return tmp_path / "cache/salgui/unfinished"


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "study")
