import threading

import numpy as np
import pytest

import salgui
from salgui.engine.engine import Engine
from salgui.engine.runner import Runner
from salgui.engine.threads import Spread
from salgui.errors import Cancelled, SalguiError
from salgui.picture import Picture


def noise(seed=0, shape=(96, 128)):
    return Picture(np.random.default_rng(seed).integers(0, 256, (*shape, 3), np.uint8))


def test_a_change_runs_only_the_layers_from_there_down():
    engine, picture, asim = Engine(), noise(), salgui.load_preset("asim")
    first = engine.run(picture, asim)
    second = engine.run(picture, asim.with_settings({"l3.alpha": 1.5}))
    assert first.computed[:3] == ("colour", "l1", "l2")
    assert second.computed[:2] == ("l3", "l4")
    assert second.layers["l2"] is first.layers["l2"]
    assert engine.run(picture, asim).layers["finish"] is first.layers["finish"]


def test_the_cache_stays_within_its_bytes_and_never_changes_a_result():
    engine, sim = Engine(cache_bytes=3_000_000), salgui.load_preset("sim")
    for seed in range(6):
        picture = noise(seed)
        assert np.array_equal(engine.run(picture, sim).output, salgui.run(picture, sim).output)
        assert 0 < engine.cache.nbytes <= 3_000_000


def test_a_result_larger_than_the_cache_still_spares_its_upper_layers():
    engine, picture, asim = Engine(cache_bytes=100_000), noise(), salgui.load_preset("asim")
    shown = engine.run(picture, asim)
    assert (
        engine.run(picture, asim.with_settings({"l3.alpha": 2})).layers["l1"] is shown.layers["l1"]
    )


def test_maps_are_read_only_float32():
    for maps in salgui.run(noise(), "sim").layers.values():
        assert all(
            p.values.dtype == np.float32 and not p.values.flags.writeable for p in maps.values()
        )


def test_a_large_image_is_worked_on_small_and_returned_at_its_own_size():
    result = salgui.run(noise(shape=(300, 500)), "sim", {"working_size": 100})
    assert result.picture.shape == (60, 100)
    assert result.output.shape == (300, 500)
    assert result.output_at(123, 45)[0] == pytest.approx(result.output[45, 123], abs=1e-3)


def test_too_many_working_pixels_are_refused():
    with pytest.raises(SalguiError, match="working_size"):
        salgui.run(Picture(np.zeros((5000, 5000, 3), np.uint8)), "sim", {"working_size": 0})


def test_cancelling_stops_between_maps():
    each, seen = Spread(threads=1), []
    with pytest.raises(Cancelled):
        each(lambda item: (seen.append(item), item == 2 and each.cancel.set()), range(10))
    assert seen == [0, 1, 2]


def test_spreading_keeps_order_and_nests():
    each = Spread(threads=4)
    assert each(lambda n: sum(each(abs, range(n))), range(9)) == [
        n * (n - 1) // 2 for n in range(9)
    ]


@pytest.mark.parametrize(("interrupt", "expected"), [(False, ["first", 4]), (True, [4])])
def test_the_latest_request_wins(interrupt, expected):
    started, release, done, values = threading.Event(), threading.Event(), threading.Event(), []
    runner = Runner(
        lambda outcome: (values.append(outcome.value), outcome.value == 4 and done.set())
    )
    runner.submit(lambda _: (started.set(), release.wait(), "first")[-1])
    started.wait()
    for value in range(5):
        runner.submit(lambda _, value=value: value, interrupt=interrupt)
    release.set()
    done.wait()
    runner.close()
    assert values == expected
