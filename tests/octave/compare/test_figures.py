"""Each kind of plot beside a right translation and a wrong one. One run has all kinds."""

from pathlib import Path

import pytest

from gmm_matlab_port.octave import compare_scripts

pytestmark = [
    pytest.mark.usefixtures("needs_octave"),
    pytest.mark.filterwarnings("ignore::gmm_matlab_port.GMMWarning"),
]
M = "rng(1); x = randn(40, 1); y = rand(40, 1); g = 1 + (x > 0); t = (1:5)'; Z = t * t'; Z(2) = 9;"
PY = """
import numpy as np, matplotlib.pyplot as plt
from matplotlib.patches import Ellipse
from gmm_matlab_port import *
rng(1); x = randn(40, 1).ravel(); y = rand(40, 1).ravel(); g = 1 + (x > 0)
t = np.arange(1, 6); Z = np.outer(t, t); Z[1, 0] = 9; u = np.linspace(0, 3, 333)
def solid(): plt.gcf().add_subplot(projection='3d'); return plt.gca()
"""
KINDS = [
    ("plot(Z)", "plt.plot(t, Z)", "plt.plot(t, Z.T)"),
    ("plot(0:0.03:3, sin(0:0.03:3))", "plt.plot(u, np.sin(u))", "plt.plot(u, 1.01 * np.sin(u))"),
    ("plot(x, y, '.')", "plt.scatter(x[::-1], y[::-1])", "plt.plot(x, y)"),
    ("gscatter(x, y, g)", "plt.scatter(x, y, c=-g)", "plt.scatter(x, y, c=y > 0.5)"),
    (
        "hold on; for k = 1:2, plot(x(g == k), y(g == k), 'o'); end",
        "gscatter(x, y, g)",
        "plt.scatter(x, y)",
    ),
    ("scatter(x, y, 9, y / 3, 'filled')", "plt.scatter(x, y, c=y / 3)", "plt.scatter(x, y, c=x)"),
    ("scatter3(x, y, g, 9, g)", "solid().scatter(x, y, g, c=g)", "solid().scatter(x, y, -g, c=g)"),
    ("plot3(t, t, Z(:, 1))", "solid().plot(t, t, Z[:, 0])", "solid().plot(t, t, Z[0])"),
    ("semilogy(t, 10 .^ -t)", "plt.semilogy(t, 0.1**t)", "plt.semilogy(t, 0.1**t + 1e-5)"),
    ("bar([3 1 2])", "plt.bar(['a', 'b', 'c'], [3, 1, 2])", "plt.bar(range(3), [3, 1, 2])"),
    (
        "bar([1 2; 3 4])",
        "plt.bar([0.8, 1.8], [1, 3], 0.4); plt.bar([1.2, 2.2], [2, 4], 0.4)",
        "plt.bar([0.8, 1.8], [1, 2], 0.4); plt.bar([1.2, 2.2], [3, 4], 0.4)",
    ),
    (
        "barh([1 2; 3 4], 'stacked')",
        "plt.barh([1, 2], [1, 3]); plt.barh([1, 2], [2, 4], left=[1, 3])",
        "plt.barh([1, 2], [1, 3]); plt.barh([1, 2], [2, 4])",
    ),
    ("histogram(x, 7, 'Normalization', 'pdf')", "plt.hist(x, 7, density=True)", "plt.hist(x, 7)"),
    ("histogram(x)", "plt.hist(x)", "plt.hist(-x)"),
    ("histogram(x, -3:3)", "plt.hist(x, range(-3, 4))", "plt.hist(x, 6)"),
    ("hist(x, 8)", "plt.hist(x, 8)", "plt.hist(x, 9)"),
    ("plot(t); xline(2)", "plt.plot(t, t); plt.axvline(2)", "plt.plot(t, t); plt.axhline(2)"),
    (
        "plot(t); hold on; plot([2 2], ylim)",
        "plt.plot(t, t); plt.axvline(2)",
        "plt.plot(t, t); plt.axvline(3)",
    ),
    (
        "a = 0:pi / 50:2 * pi; plot(2 * cos(a), sin(a))",
        "plt.gca().add_patch(Ellipse((0, 0), 4, 2))",
        "plt.gca().add_patch(Ellipse((0, 0), 2, 1))",
    ),
    ("area(t, Z(:, 1))", "plt.fill_between(t, Z[:, 0])", "plt.fill_between(t, Z[0])"),
    ("stem(Z(:, 1))", "plt.stem(t, Z[:, 0])", "plt.stem(t, Z[0])"),
    ("errorbar(t, t, t / 9, 'o-')", "plt.errorbar(t, t, t / 9)", "plt.errorbar(t, t, t / 4)"),
    ("imagesc(Z); colorbar", "plt.imshow(Z); plt.colorbar()", "plt.imshow(Z.T)"),
    ("contour(t, t, Z, [4 9])", "plt.contour(t, t, Z, [4, 9])", "plt.contour(t, t, Z, [4, 8])"),
    (
        "surf(t, t, Z)",
        "solid().plot_surface(*np.meshgrid(t, t), Z)",
        "solid().plot_surface(*np.meshgrid(t - 1, t), Z)",
    ),
    (
        "fcontour(@(a, b) exp(-a .^ 2 - b), [0 3])",
        "plt.contour(u, u, np.exp(-u**2 - u[:, None]))",
        "plt.contour(u, u, np.exp(-u**2 - u[:, None]).T)",
    ),
    (
        "ezcontour(@(a, b) a .* b, [0 3])",
        "plt.contour(u, u, np.outer(u, u))",
        "plt.contour(u, 1.2 * u, 1.2 * np.outer(u, u))",
    ),
    ("plot(x); plot(t)", "plt.plot(t, t)", "plt.plot(x); plt.plot(t, t)"),
    (
        "h = plot(t, t); hold on; old = plot(x); delete(old); set(h, 'YData', -t)",
        "plt.plot(t, -t)",
        "plt.plot(t, t)",
    ),
]


def compare(m, py, **options):
    Path("a.m").write_text(f"{M}\n{m}")
    Path("a.py").write_text(PY + py)
    return compare_scripts("a.m", "a.py", **options)


def on_all_kinds(column):
    m = "\n".join(f"figure; {kind[0]};" for kind in KINDS)
    report = compare(m, "\n".join(f"{kind[column]}; plt.show()" for kind in KINDS))
    return report, {f"axes 1 of figure {number}": kind for number, kind in enumerate(KINDS, 1)}


def test_each_right_plot_agrees():
    report, kinds = on_all_kinds(1)
    assert report.verdict == "agree" and kinds.keys() <= set(report.agree), report


def test_no_wrong_plot_agrees():
    report, kinds = on_all_kinds(2)
    [unsure] = [kind for place, kind in kinds.items() if place not in report.differ]
    assert "ylim" in unsure[0] and len(report.not_proved) == 1


def test_a_point_of_another_colour_is_not_called_missing():
    report = compare("scatter(t, t, 9, t > 0)", "plt.scatter(t, t, c=np.cos(t) + 0.5)")
    assert "colours that point by another value" in " ".join(str(report).split())


def test_axes_are_paired_by_position_and_figures_count_when_they_are_saved():
    report = compare(
        "b = subplot(1, 2, 2); a = subplot(121); plot(b, t); plot(a, -t); figure;"
        "for k = 1:2, clf; plot(k * t); saveas(gcf, sprintf('f%d.png', k)); end, close all",
        "_, (a, b) = plt.subplots(1, 2); a.plot(t, -t); b.plot(t, t)\n"
        "for k in (1, 2): plt.figure(); plt.plot(t, k * t); plt.savefig(f'f{k}.png'); plt.close()",
    )
    assert report.verdict == "agree" and sum("axes" in name for name in report.agree) == 4, report


def test_what_cannot_be_read_or_is_lacking_is_not_proved():
    report = compare(
        "pie(t); figure; plot(absent(t)); figure; plot(x); figure; plot(t)", "plt.plot(t, t)"
    )
    assert not report.differ and len(report.not_proved) == 3
    assert "axes 1 of figure 4" in report.agree and report.options == ["--ignore-figures"]
