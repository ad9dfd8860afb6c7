import csv

import numpy as np
import pytest
import scipy.io
import scipy.ndimage
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.metrics import roc_auc_score

from salgui.errors import SalguiError
from salgui.evaluation import metrics
from salgui.evaluation.truth import Truth, shares_of


@pytest.fixture(scope="module")
def toronto(shared):
    masks = scipy.io.loadmat(shared / "datasets/toronto/origfixdata.mat")["white"][0]
    return [Truth(np.argwhere(mask)[:, ::-1], mask.shape) for mask in masks]


def test_the_mit_metrics_match_the_benchmarks_own_code(shared, toronto):
    for row in csv.DictReader((shared / "reference/metrics.csv").read_text().splitlines()):
        name = row.pop("map")
        saliency = np.asarray(Image.open(shared / "reference" / name))
        scores = toronto[int(name.split("_")[1][:-4]) - 1].scores(saliency, row)
        assert scores == pytest.approx({k: float(v) for k, v in row.items()}, abs=0.001)


def test_fixation_maps_and_the_centre_give_the_published_warp(toronto):
    own = [truth.scores(truth.density, ["warp"])["warp"] for truth in toronto]
    centre = [truth.scores(truth.baseline, ["warp"])["warp"] for truth in toronto]
    assert np.mean(own) == pytest.approx(0.9713, abs=0.001)
    assert np.mean(centre) == pytest.approx(0.852, abs=0.001)


some_levels = st.lists(st.integers(0, 255), min_size=1, max_size=30).map(np.array)


@given(some_levels, some_levels)
def test_aroc_counts_ties_half(own, other):
    expected = roc_auc_score([1] * len(own) + [0] * len(other), [*own, *other])
    assert metrics.aroc(metrics.histogram(own), metrics.histogram(other)) == pytest.approx(expected)


def test_kl_is_in_bits_from_the_other_image_to_the_own():
    own, other = metrics.histogram(np.array([0, 255, 255, 255])), np.zeros(256)
    other[[3, 250]] = 1
    assert metrics.kl(own, other) == pytest.approx(0.5 * np.log2(2) + 0.5 * np.log2(2 / 3))


@pytest.mark.parametrize("shape", [(1, 1), (7, 300), (120, 90)])
def test_density_is_a_gaussian_blur_with_nothing_beyond_the_image(shape):
    points = np.random.default_rng(0).integers(0, shape[::-1], (12, 2))
    counts = np.zeros(shape)
    np.add.at(counts, (points[:, 1], points[:, 0]), 1)
    expected = scipy.ndimage.gaussian_filter(counts, 9, mode="constant")
    assert np.allclose(Truth(points, shape, sigma=9).density, expected / expected.max(), atol=1e-5)


@pytest.mark.parametrize("value", [0, 0.3])
def test_a_flat_map_scores_chance(value):
    truth = Truth([[3, 4], [20, 9]], (30, 40), shares_of([[5, 5]], (10, 10)))
    scores = truth.scores(np.full((30, 40), value))
    assert [scores[name] for name in ("warp", "sauc", "auc_judd")] == [0.5] * 3
    assert scores["nss"] == scores["cc"] == 0
    assert np.isfinite(list(scores.values())).all()


def test_each_metric_knows_which_way_is_better():
    truth = Truth([[10, 12], [14, 9]], (60, 80), shares_of([[60, 50], [40, 30]], (60, 80)), 6)
    good, bad = truth.scores(truth.density), truth.scores(1 - truth.density)
    for name in good:
        assert (good[name] > bad[name]) == metrics.METRICS[name].higher_is_better


@pytest.mark.parametrize("points", [[], [[40, 3]], [[-1, 3]], [[np.nan, 3]]])
def test_fixations_off_the_image_are_refused(points):
    with pytest.raises(SalguiError, match="on the image"):
        Truth(points, (30, 40))


def test_metrics_are_named_as_people_type_them():
    assert metrics.metrics_named(["AUC-Judd", " sAUC", "density kl"]) == (
        "auc_judd",
        "sauc",
        "kl_density",
    )
    with pytest.raises(SalguiError, match="the choices are: kl, aroc"):
        metrics.metrics_named(["auc"])
