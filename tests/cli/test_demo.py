from pathlib import Path

from PIL import Image

import gmm_matlab_port as gmm

FIGURES = {"figure1_sample.png", "figure2_clusters.png", "figure3_convergence.png"}


def written():
    return {path.name for path in Path("demo_output").iterdir()}


def test_the_default_run(run):
    out = run("demo").out
    assert "count = 135" in out and "L = -5571.177229083" in out
    assert "0.2904" in out and "[9 0; 0 9]" in out and "worse" not in out
    matrix = [list(map(int, line.split())) for line in out.strip().splitlines()[-3:]]
    assert list(map(sum, matrix)) == [300, 500, 200]
    assert f"Accuracy: {sum(matrix[i][i] for i in range(3)) / 10:.1f}%" in out
    assert written() == FIGURES


def test_a_poor_optimum_is_pointed_out(run):
    assert "worse local optimum: a better start reaches L = -5615.486" in run("demo --seed 1").out


def test_all_starts_and_the_animation(run):
    out = run("demo --init all --animate").out
    assert out.count("count = ") == 3
    assert written() == {*FIGURES, "figure4_starts.png", "em.gif"}
    with Image.open("demo_output/em.gif") as film:
        assert film.n_frames > 20


def test_own_data(run):
    assert "L = -1130.26" in run("demo -k 2 --data", gmm.example_file()).out
    assert written() == FIGURES
    assert "-k go together" in run("demo --data", gmm.example_file(), status=2).err
