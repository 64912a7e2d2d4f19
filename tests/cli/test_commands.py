import datetime
import io
import json
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from distributed import LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.cli import app
from gmm_matlab_port.cli.commands import fit
from tests.helpers import MATLAB_SAVED, birds, control, faithful, needs_shared

X, LABELS = control()
NOTES = ["=1+1", "+49 30", "@home", "007", "plain, with comma", "温度"]
TABLE = pd.DataFrame(
    {"id": [f"{i:04}" for i in range(300)], "y": X[:, 1], "note": NOTES * 50, "x": X[:, 0]}
)
pytestmark = pytest.mark.filterwarnings("default::gmm_matlab_port.GMMWarning")


@pytest.fixture(autouse=True)
def _files(_fresh_session):
    TABLE.to_csv("data.csv", index=False)
    gmm.save("model.mat", gmm.fitgmauto(TABLE[["x", "y"]], 2))


def exact(cell):
    return float(cell or "nan")


def parsed(text):
    return pd.read_csv(io.StringIO(text), converters={"id": str, "x": exact, "y": exact})


def test_a_newcomers_first_session(run):
    run("example")
    out, err = run("fit faithful.csv -o geyser.mat --plot fit.png")[1:]
    assert "272 rows" in err and "eruptions and waiting" in err
    assert out.startswith("Gaussian mixture with 3 components") and "-1126.316" in out
    assert "Sigma of all components" in run("show geyser.mat --matlab").out
    run("generate geyser.mat -n 500 -o new.csv")
    assert gmm.readmatrix("new.csv").shape == (500, 2)
    assert run("validate geyser.mat faithful.csv --plot check.png").out.startswith("PASSED")
    assert all(Path(name).read_bytes().startswith(b"\x89PNG") for name in ("fit.png", "check.png"))
    run("fit faithful.csv -k 1 -o one.mat")
    assert run("validate one.mat faithful.csv", status=1).out.startswith("FAILED")


def test_json_has_the_models_properties(run):
    _, out, err = run("fit data.csv -k 2 --json")
    expected = gmm.fitgmauto(TABLE[["y", "x"]], 2)
    for name, value in json.loads(out).items():
        assert_array_equal(value, getattr(expected, name))
    assert "id (an ID) and note (text" in err


def test_matlab_rules_columns_and_weights(run):
    found = json.loads(run("fit data.csv -k 2 --matlab --seed 4 --columns x,2 --json").out)
    gmm.rng(4)
    assert_allclose(found["mu"], gmm.fitgmdist(X, 2).mu, rtol=1e-13)
    pd.DataFrame({"x": X[:, 0], "w": LABELS}).to_csv("weighted.csv", index=False)
    found = json.loads(run("fit weighted.csv --weights w --plot histogram.svg --json").out)
    assert found["ComponentProportion"] == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize("header", [True, False])
def test_a_histogram_is_fitted_and_validated_with_its_counts(run, header):
    values = np.random.default_rng(0).normal(50, 4, 2000).round() / 10
    histogram = pd.DataFrame(dict(zip("xn", np.unique(values, return_counts=True), strict=True)))
    histogram.to_csv("histogram.csv", index=False, header=header)
    assert "(the weights)" in run("fit histogram.csv --weights 2 -k 1 -o counted.mat").err
    assert "PASSED" in run("validate counted.mat histogram.csv --weights 2").out
    assert "FAILED" in run("validate counted.mat histogram.csv --columns 1", status=1).out


def test_cluster_matches_by_name_and_keeps_every_row_and_column(run):
    incomplete = TABLE.assign(
        x=TABLE.x.mask(TABLE.index == 3), y=TABLE.y.mask(TABLE.index % 100 == 3)
    )
    incomplete.to_csv("incomplete.csv", index=False)
    found = parsed(run("cluster model.mat incomplete.csv --posteriors").out)
    assert list(found) == [*TABLE, "Cluster", "Probability", "Posterior1", "Posterior2"]
    assert_array_equal(found.Cluster, np.where(TABLE.index == 3, np.nan, LABELS))
    assert found[["id", "y"]].equals(incomplete[["id", "y"]])
    assert found.note[:6].tolist() == NOTES


def test_text_stays_text_and_dates_stay_dates_in_a_workbook(run):
    run("cluster model.mat data.csv -o out.xlsx")
    header, *rows = openpyxl.load_workbook("out.xlsx").active.iter_rows(max_row=7)
    assert [(row[2].value, row[2].data_type) for row in rows] == [(note, "s") for note in NOTES]
    assert [cell.value for cell in rows[0]][:2] == ["0000", X[0, 1]]
    day = datetime.datetime(2024, 2, 1)
    TABLE[["x", "y"]].assign(day=day, Cluster=5).to_excel("dated.xlsx", index=False)
    run("cluster model.mat dated.xlsx -o out.xlsx")
    header, row = openpyxl.load_workbook("out.xlsx").active.iter_rows(max_row=2, values_only=True)
    assert (header[3:5], row[2:5]) == (("Cluster", "Cluster_new"), (day, 5, 1))


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "mat", "npy", "parquet"])
def test_generate_writes_what_readmatrix_reads(run, ending):
    run(f"generate model.mat -n 20 --seed 3 --raw -o new.{ending}")
    gmm.rng(3)
    assert_array_equal(gmm.readmatrix(f"new.{ending}"), gmm.load("model.mat")["gm"].random(20))


@pytest.mark.parametrize("ending", [pytest.param("mat", marks=pytest.mark.needs_matio), "parquet"])
def test_text_columns_in_binary_outputs(run, ending):
    run(f"cluster model.mat data.csv -o out.{ending}")
    table = gmm.load("out.mat")["T"] if ending == "mat" else pd.read_parquet("out.parquet")
    assert table.note.tolist() == TABLE.note.tolist()


@pytest.mark.parametrize("command", ["generate model.mat -n 5", "augment uneven.csv --label kind"])
def test_a_fresh_seed_is_printed_and_repeats_the_run(run, command):
    TABLE.assign(kind=LABELS)[:220].to_csv("uneven.csv", index=False)
    first, second = run(command), run(command)
    assert first.out != second.out
    assert run(command, "--seed", re.search(r"--seed (\d+)", first.err)[1]).out == first.out


def test_augment(run):
    uneven = TABLE.drop(columns="note").assign(kind=np.where(LABELS == 1, "common", "rare"))[:220]
    uneven.to_csv("uneven.csv", index=False)
    found = parsed(run("augment uneven.csv --seed 1").out)
    pd.testing.assert_frame_equal(found[:220].drop(columns="Synthetic"), uneven)
    new = found[found.Synthetic]
    assert (len(new), set(new.kind), new.id.any()) == (80, {"rare"}, False)
    assert new.x.mean() == pytest.approx(14, abs=0.5)


@pytest.mark.parametrize("source", ["model.mat", "data.csv", "model.mat --reference data.csv"])
def test_anomalies(run, source):
    pd.DataFrame({"x": [0, 7, 14], "y": [0.1, 0, np.nan]}).to_csv("new.csv", index=False)
    assert parsed(run(f"anomalies {source} new.csv").out).Anomaly.tolist() == [False, True, False]


def test_alike_anomalies_in_the_file_that_is_learnt_from(run):
    far = 999 + np.random.default_rng(0).normal(size=(20, 2))
    np.save("mixed.npy", np.r_[faithful(), far])
    assert parsed(run("anomalies mixed.npy").out).Anomaly[272:].all()


@pytest.mark.parametrize("source", ["model.mat", ""])
def test_impute(run, source):
    TABLE.assign(y=TABLE.y.mask(TABLE.index < 5)).to_csv("incomplete.csv", index=False)
    found = parsed(run(f"impute {source} incomplete.csv").out)
    assert found[["id", "x", "y"]][5:].equals(TABLE[["id", "x", "y"]][5:])
    assert found.y[:5].abs().max() < 0.5


@pytest.mark.parametrize("rules", ["", "--matlab"])
def test_synthetic_rows_are_possible_rows(run, rules):
    generator = np.random.default_rng(0)
    table = TABLE[["x"]].assign(visits=generator.poisson(1, 300), smokes=TABLE.y > 0)
    table.to_parquet("in.parquet")
    run(f"fit in.parquet -k 1 --columns 1-3 -o new.mat {rules}")
    run("generate new.mat --seed 1 -o new.parquet")
    new = pd.read_parquet("new.parquet")
    assert new.visits.dtype == np.int64 and new.visits.min() == 0 and set(new.smokes) == {0, 1}
    assert parsed(run("generate new.mat --seed 1 --raw").out).visits.min() < 0


def test_augment_draws_codes_and_logicals_in_their_types(run):
    table = TABLE[["x"]].assign(grade=TABLE.index % 3 + 1, smokes=TABLE.y > 0, kind=LABELS)
    table[:220].to_parquet("in.parquet")
    run("augment in.parquet --label kind --seed 1 -o out.parquet")
    new = pd.read_parquet("out.parquet").query("Synthetic")
    assert new.dtypes[:4].equals(table.dtypes) and {1, 2, 3} <= set(new.grade)


def test_fit_takes_covariance_models_and_a_policy_on_outliers(run):
    np.save("typo.npy", np.r_[X, [[999, 999]]])
    out = run("fit typo.npy -k 2 --model VVE,EVE").out
    assert "row 301" in out and "VE, equal" in out
    assert "Set aside" not in run("fit typo.npy -k 3 --model EEE --outliers keep").out


def test_cluster_merges_components_that_overlap(run):
    gmm.save("three.mat", gmm.gmdistribution([[0, -0.5], [0, 0.5], [14, 0]], [1, 1]))
    _, out, err = run("cluster three.mat data.csv --columns x,y --merge --posteriors")
    assert_array_equal(parsed(out).Cluster, LABELS)
    assert_allclose(parsed(out).Probability, 1)
    assert "1 and 2; 3" in err and "Posterior3" not in out
    assert set(
        parsed(run("cluster three.mat data.csv --columns x,y --clusters 1").out).Cluster
    ) == {1}


@pytest.mark.parametrize("name", ["wide.npy", "wide.mat", "wide.txt"])
def test_transpose(run, name):
    {"npy": np.save, "mat": lambda path, X: gmm.save(path, X=X), "txt": np.savetxt}[name[-3:]](
        name, X.T
    )
    assert "--transpose" in run(f"fit {name}", status=2).err
    assert "--transpose" in run(f"cluster model.mat {name}", status=2).err
    assert_array_equal(parsed(run(f"cluster model.mat {name} --transpose").out).Cluster, LABELS)


def test_without_a_header_columns_are_known_by_number_and_range(run):
    np.savetxt("bare.txt", np.c_[faithful(), np.arange(272) % 3], "%g")
    _, out, err = run("fit bare.txt -k 1")
    assert "1 (1.6 to 5.1) and 2 (43 to 96)" in err and "column 3 (classes)" in err
    assert "column 2" in out


@needs_shared
@pytest.mark.needs_matio
def test_matlabs_own_model_file(run):
    np.save("birds.npy", birds())
    found = parsed(run("cluster", MATLAB_SAVED / "birds_GMModel.mat", "birds.npy").out)
    assert (len(found), found.Cluster.isna().sum()) == (1303, 182)


def test_parquet_whole_lazily_and_on_a_cluster(run, monkeypatch):
    pd.DataFrame(faithful(), columns=["a", "b"]).assign(name="x").to_parquet(
        "data.parquet", row_group_size=50
    )
    expected = gmm.fitgmdist(faithful(), 2).mu
    command = "fit data.parquet -k 2 --matlab --json"
    outputs = [run(command).out]
    with LocalCluster(
        n_workers=1, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        outputs.append(run(command, "--scheduler", cluster.scheduler_address).out)
        assert cluster.scheduler.n_tasks > 0
    monkeypatch.setattr(fit, "_MOST_VALUES_READ_WHOLE", 0)
    outputs.append(run(command, "--plot", "fit.png").out)
    for found in map(json.loads, outputs):
        assert_allclose(found["mu"], expected, rtol=1e-12)
        assert found["VariableNames"] == ["a", "b"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit absent.csv", "does not exist"),
        ("fit data.csv -k 0 -o new.mat --plot new.png", "whole number"),
        ("fit data.csv -k 2.5", "whole numbers"),
        ("fit data.csv --columns 0", "Count from 1"),
        ("fit data.csv --columns note", "is not a number"),
        ("fit data.csv --matlab", "needs one -k"),
        ("fit data.csv -o new.csv", "gmm-port cluster model.mat data.csv -o new.csv"),
        ("cluster data.csv model.mat", "model comes first"),
        ("impute data.csv model.mat", "model comes first"),
        ("cluster model.mat data.csv --exclude x", "needs 'x'"),
        ("fit data.csv --exclude z", "no column 'z'"),
        ("fit data.csv -o new.mat --plot absent/new.png", "folder that exists"),
        ("fit model.mat", "no matrix or table"),
        ("show data.csv", "holds no model"),
        ("cluster model.mat data.csv -o ./data.csv", "never overwritten"),
        ("generate model.mat -o model.mat", "never overwritten"),
        ("cluster model.mat data.csv -o new.npy", "would be lost"),
        ("cluster model.mat data.csv --columns x", "has 2 variables"),
        ("generate model.mat -n 1000000000000 -o new.csv", "memory"),
        ("impute model.mat", "Name the data file"),
        ("augment data.csv --label nope", "no column 'nope'"),
        ("example data.csv", "exists already"),
    ],
)
def test_bad_input_gives_a_message_and_changes_no_file(run, command, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    _, out, err = run(command, status=2)
    assert out == "" and cause in err.splitlines()[-1] and "Traceback" not in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("command", ["", *(c.callback.__name__ for c in app.registered_commands)])
def test_help_has_examples(run, command):
    assert f"  gmm-port {command}" in run(f"{command} --help").out


def test_a_histogram_in_percent_is_fitted_by_its_bins(run):
    bins = np.arange(1, 31)
    percent = 100 * gmm.gmdistribution([[8], [21]], 4).pdf(bins)
    pd.DataFrame({"size": bins, "percent": percent}).to_csv("h.csv", index=False)
    assert "--weight-type" in run("fit h.csv --weights percent", status=2).err
    assert "--observations" in run("fit h.csv --weights percent --weight-type shares", status=2).err
    found = run("fit h.csv --weights percent --observations 500 --plot h.png").out
    assert "2 components" in found and "21.0" in found


def test_intervals(run):
    assert re.search(r"SE +Lower +Upper\n +1 +proportion", run("fit data.csv -k 2 --intervals").out)
