import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import salgui
from salgui.cli import main
from salgui.errors import SalguiError
from salgui.files.images import read_picture
from salgui.stimuli.base import stimulus_classes
from salgui.stimuli.canvas import MAX_SHAPES, Canvas, Figure
from salgui.stimuli.gratings import Grating, SensitivityChart, SurroundedGrating


def pixels(stimulus):
    return stimulus.draw().picture.floats()


def anywhere(settings):
    """Each slider and choice at any of its values."""
    return st.fixed_dictionaries(
        {
            name: st.sampled_from(each.choices) if each.choices else st.floats(each.low, each.high)
            for name, each in settings.parameters().items()
            if name != "size"
        }
    ).map(settings.parse)


@pytest.mark.parametrize(("orientation", "cycles"), [(0, (8, 0)), (90, (0, 8)), (45, (6, 6))])
def test_a_grating_has_its_period_orientation_and_contrast(orientation, cycles):
    grating = Grating(size=128, period=128 / math.hypot(*cycles), orientation=orientation)
    amplitudes = abs(np.fft.rfft2(pixels(grating)[..., 0]))
    assert 2 * amplitudes[cycles] / amplitudes[0, 0] == pytest.approx(grating.contrast, abs=1e-3)


@pytest.mark.parametrize("channel", ["red-green", "blue-yellow"])
def test_colour_gratings_keep_intensity_constant(channel):
    drawn = pixels(Grating(channel=channel, size=64))
    assert np.ptp(drawn.sum(axis=2)) < 1e-6 < np.ptp(drawn)


def test_a_turned_surround_makes_the_disc_salient():
    display = SurroundedGrating().draw()
    saliency, disc = salgui.run(display.picture, "sim").output, display.regions["target"]
    assert saliency[disc].mean() > 3 * saliency[~disc].mean()


@given(st.one_of(*map(anywhere, (Grating, SurroundedGrating, SensitivityChart))))
def test_any_grating_is_a_picture(grating):
    drawn = pixels(grating.changed(size=65))
    assert (drawn.shape, drawn.dtype) == ((65, 65, 3), np.float32)
    assert 0 <= drawn.min() <= drawn.max() <= 1


@pytest.mark.parametrize(("form", "area"), [("bar", 80 * 10), ("disc", math.pi * 40**2)])
def test_shapes_have_their_area(form, area):
    shape = Figure(form=form, length=80, width=10, angle=30, saturation=0, brightness=1)
    assert pixels(Canvas(ground=0, shapes=[shape]))[..., 0].sum() == pytest.approx(area, rel=0.01)


def test_angles_turn_anticlockwise_and_later_shapes_lie_on_top():
    red = Figure(x=100, y=100, length=99, angle=45, hue=0, saturation=1, brightness=1)
    canvas = Canvas(ground=0, shapes=[red, red.changed(form="disc", length=9, hue=240)])
    drawn = pixels(canvas)
    assert drawn[[70, 130, 100], [130, 130, 100]].tolist() == [[1, 0, 0], [0, 0, 0], [0, 0, 1]]
    assert [canvas.index_at(*at) for at in [(130, 70), (130, 130), (100, 100)]] == [0, None, 1]


@given(st.lists(anywhere(Figure), max_size=3))
def test_any_canvas_draws_and_is_plain_data(shapes):
    canvas = Canvas(shapes=shapes)
    assert Canvas.parse(canvas.model_dump(mode="json")) == canvas
    assert pixels(canvas).shape == (480, 640, 3)


@pytest.mark.parametrize("shapes", ["[", 7, [{"x": -1}], [{"colour": 1}], [{}] * (MAX_SHAPES + 1)])
def test_bad_shapes_get_a_message(shapes):
    with pytest.raises(SalguiError, match="shapes"):
        Canvas.parse({"shapes": shapes})


def command(*words):
    with pytest.raises(SystemExit) as stop:
        main(["stimulus", *map(str, words)])
    return stop.value.code


def test_the_command_draws_what_the_library_does(tmp_path):
    path, shapes = tmp_path / "a.png", 'shapes=[{"form": "disc", "x": 50}]'
    assert command("Canvas", "--set", "Ground=0,5", "--set", shapes, "-o", path) == 0
    expected = Canvas(ground=0.5, shapes=[Figure(form="disc", x=50)]).draw().picture
    assert np.array_equal(read_picture(path).pixels, expected.pixels)


def test_the_command_lists_and_refuses(tmp_path, capsys):
    assert command() == command("grating") == 0
    listing = capsys.readouterr().out
    assert all(word in listing for word in [*stimulus_classes(), "period=32"])
    assert command("grating", "--set", "period=1", "-o", tmp_path / "a.png") == 1
    assert "period must be a number from 3" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
