"""Works eval's and diff's statistics out again from results.parquet, with scipy and statsmodels."""

import json
from collections import Counter

import numpy as np
import pyarrow.parquet
import pytest
from scipy import stats
from statsmodels.api import OLS
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint
from test_study import browse, warcset

SITES = 11


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two runs of a made detector, whose luck differs by site."""
    folder, random = tmp_path_factory.mktemp("study"), np.random.default_rng(5)
    (pages := folder / "pages").mkdir()
    files = [(f"{s}-{n}.txt", s) for s in range(SITES) for n in range(random.integers(2, 15))]
    for name, _ in files:
        (pages / name).write_bytes(f"{name} Ночью выпал первый снег.".encode("koi8-r"))
    labels = folder / "labels.csv"
    labels.write_text("file,encoding,site\n" + "".join(f"{n},koi8-r,s{s}\n" for n, s in files))
    for run, skill in (("a", 1), ("b", 2)):
        luck = random.beta(skill, 1, SITES)
        lines = ["file,encoding,confidence"]
        for name, site in files:
            answer = "koi8-r" if random.random() < luck[site] else "cp1251"
            lines.append(f"{name},{answer},{luck[site]:.3f}")
        (folder / f"{run}.csv").write_text("\n".join(lines))
        mine = f"--predictions=mine={folder / run}.csv"
        warcset("eval", pages, "--labels", labels, mine, "--truncate=2,8", "-o", folder / run)
    return folder


def column(run, name, detector="mine"):
    rows = pyarrow.parquet.read_table(run / "results.parquet").to_pylist()
    return np.array([r[name] for r in rows if r["detector"] == detector and not r["truncated_to"]])


def score(run):
    return json.loads((run / "summary.json").read_text())["detectors"]["mine"]


def check_paired(found, before, after, sites):
    pairs = Counter(zip(before, after, strict=True))
    table = [[pairs[a, b] for b in (True, False)] for a in (True, False)]
    assert (found["broken"], found["fixed"]) == (table[0][1], table[1][0])
    assert found["p_value"] == pytest.approx(mcnemar(table, exact=True).pvalue, rel=1e-6)
    gains = [after[sites == site].sum() - before[sites == site].sum() for site in set(sites)]
    flipped = stats.permutation_test(
        [gains], np.sum, permutation_type="samples", n_resamples=np.inf
    )
    assert found["site_p_value"] == pytest.approx(flipped.pvalue, rel=1e-6)


def test_the_intervals(runs):
    right, found = column(runs / "a", "is_right").astype(float), score(runs / "a")
    assert found["interval"] == pytest.approx(
        proportion_confint(right.sum(), len(right), method="wilson")
    )
    groups = np.unique(column(runs / "a", "site"), return_inverse=True)[1]
    fit = OLS(right, np.ones(len(right))).fit(cov_type="cluster", cov_kwds={"groups": groups})
    share = right.mean()
    size = share * (1 - share) / fit.bse[0] ** 2
    assert size < len(right)
    size *= (stats.norm.ppf(0.975) / stats.t.ppf(0.975, SITES - 1)) ** 2
    wanted = proportion_confint(share * size, size, method="wilson")
    assert found["site_interval"] == pytest.approx(wanted, rel=1e-6)


def test_two_runs(runs):
    found = json.loads(warcset("diff", runs / "a", runs / "b", "--json"))["detectors"]["mine"]
    before, after = (column(runs / run, "is_right") for run in "ab")
    assert found["fixed"] and found["broken"]
    check_paired(found, before, after, column(runs / "a", "site"))


def test_two_detectors(runs):
    gate, mine = (column(runs / "a", "is_right", name) for name in ("warcset", "mine"))
    check_paired(score(runs / "a")["against_gate"][0], gate, mine, column(runs / "a", "site"))


def test_the_calibration(runs):
    right, said = (column(runs / "b", name).astype(float) for name in ("is_right", "confidence"))
    edges = np.float32([0, 0.5, 0.8, 0.95, 0.99, 1]).astype(float)
    gaps = stats.binned_statistic(said, said - right, "sum", edges).statistic
    found = score(runs / "b")
    assert found["brier_score"] == pytest.approx(np.mean((said - right) ** 2))
    assert found["calibration_error"] == pytest.approx(np.abs(gaps).sum() / len(right))


def test_a_browser_draws_the_report(runs, tmp_path):
    summary = (runs / "a/summary.json").read_text().replace('"mine"', '"<img src=x>"')
    (tmp_path / "summary.json").write_text(summary)
    warcset("report", tmp_path, "-o", tmp_path / "report.html")
    page = browse(tmp_path / "report.html", tmp_path)
    assert len(page["charts"]) == 4 and min(page["charts"]) > 400
    assert (page["clipped"], page["overflows"], page["loaded"]) == (0, False, 0)
    assert "img" not in page["tags"] and "<img src=x>" in page["text"]
