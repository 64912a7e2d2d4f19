"""`compare` and `verify` never write to the user's files, however they end."""

import hashlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.session import scratch
from tests.helpers import ROOT

pytestmark = pytest.mark.usefixtures("needs_octave")

# Each side reads the first state, and then changes files in every way. ../../far is a link.
M = """
x = load('../data/x.txt'); log = fileread('log.txt'); far = fileread('../../far/log.txt');
is_fresh = ~exist('new.txt', 'file') && ~exist('../out/new.mat', 'file');
beside = [mfilename('fullpath') '.txt'];
for place = {'log.txt', 'new.txt', '../data/x.txt', '../../far/log.txt', beside, tempname()}
    fid = fopen(place{1}, 'a'); fprintf(fid, 'more'); fclose(fid);
end
save('work.mat', 'x'); save('../out/new', 'x'); save('work.mat', 'x', '-append');
save('../../far/a.txt', 'x', '-ascii'); dlmwrite('../../far/b.txt', x);
imwrite(uint8(eye(2)), '../../far/c.png');
mkdir('../../far/one/two'); copyfile('log.txt', '../../far/one'); copyfile('log.txt', '../../far');
movefile('../../far/tree', '../../far/moved'); dlmwrite('../../far/moved/leaf.txt', 1);
delete('old.txt'); rmdir('../out', 's');
system('echo more >> log.txt'); system('echo more >> ../data/x.txt');
"""
PY = """
import os, shutil, tempfile
from pathlib import Path
import numpy as np
from gmm_matlab_port import save
x = np.loadtxt('../data/x.txt'); log = open('log.txt').read()
far = open('../../far/log.txt').read()
is_fresh = not os.path.exists('new.txt') and not os.path.exists('../out/new.mat')
for place in ['log.txt', 'new.txt', '../data/x.txt', '../../far/log.txt', __file__ + '.txt']:
    open(place, 'a').write('more')
save('work.mat', x=x); save('../out/new', x=x); tempfile.mkstemp()
os.makedirs('../../far/one/two'); np.save('../../far/one/a', x); shutil.copy('log.txt', '../../far')
os.rename('../../far/tree', '../../far/moved'); Path('../../far/moved/leaf.txt').write_text('1')
os.remove('old.txt'); shutil.rmtree('../out')
os.system('echo more >> log.txt'); os.system('echo more >> ../data/x.txt')
"""


def state():
    return {
        path: path.is_file()
        and (hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns)
        for path in Path().rglob("*")
        if path.name != "ready"
    }


def project(m="", py=""):
    texts = {
        "p/code/a.m": M + m,
        "p/code/a.py": PY + py,
        "mine/Init_Random2.m": "function [W, M, V] = Init_Random2()\n"
        "dlmwrite('new.txt', 1); W = 1; M = 1; V = 1;\n" + m,
        "p/data/x.txt": "1 2",
        **dict.fromkeys(("p/code/log.txt", "p/code/old.txt", "p/out/old.txt"), "near"),
        **dict.fromkeys(("far/log.txt", "far/tree/leaf.txt"), "far"),
    }
    for name, text in texts.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text.replace("TOP", Path.cwd().as_posix()))
    gmm.save("p/code/work.mat", x=np.array([1, 3]))
    return state()


def test_each_side_starts_from_the_same_files_and_leaves_them(run):
    before = project()
    run("compare p/code/a.m p/code/a.py --ignore beside,place,*.txt,*.mat,*.png")
    assert state() == before


def test_a_workspace_is_neither_replaced_nor_compared_with_itself(run):
    before = project()
    run("compare p/code/work.mat p/code/a.py", status=1)
    assert state() == before


def test_verify_leaves_the_files(run):
    before = project()
    run("verify --matlab-dir mine", status=1)
    assert state() == before


ENDLESS = (
    "system('touch TOP/ready'); while true, end",
    "os.system('touch TOP/ready')\nwhile True: pass",
)
COMMANDS = [
    "compare p/code/a.m p/code/a.py",
    "compare p/code/work.mat p/code/a.py",
    "verify --matlab-dir mine",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_also_after_the_time_limit(run, command):
    before = project(*ENDLESS)
    assert "time limit" in run(f"{command} --timeout 2", status=2).err
    assert state() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("command", COMMANDS)
def test_also_after_ctrl_c(command):
    before = project(*ENDLESS)
    with subprocess.Popen(
        [sys.executable, "-m", "gmm_matlab_port", *command.split(), "--timeout", "60"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    ) as process:
        while not Path("ready").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130 and state() == before


def test_a_large_file_is_not_copied_and_is_safe_too(run, monkeypatch):
    monkeypatch.setattr(scratch, "_MOST_BYTES", 1000)
    gmm.save("a.mat", is_link=True, size=2000)
    Path("large.bin").write_bytes(bytes(2000))
    Path("a.py").write_text(
        "import os\nis_link = os.path.islink('large.bin'); size = os.path.getsize('large.bin')\n"
        "open('large.bin', 'w')"
    )
    before = state()
    run("compare a.mat a.py --ignore large.bin")
    assert state() == before


def test_without_the_right_to_make_links_there_is_still_a_copy(run, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    gmm.save("a.mat", x=1)
    Path("a.py").write_text("import os; x = 1; os.system('echo >a.mat'); open('new.txt', 'w')")
    before = state()
    assert "a.mat: Python alone changes" in run("compare a.mat a.py", status=2).out
    assert state() == before


@pytest.mark.parametrize(
    ("m", "py"),
    [
        ("try, dlmwrite('TOP/far/new.txt', 1); end", ""),
        ("save('TOP/far/new.mat', 'x')", ""),
        ("", "try: open('TOP/far/new.txt', 'w')\nexcept BaseException: pass"),
        ("", "import pandas; pandas.DataFrame({'a': [1]}).to_parquet('TOP/far/new.parquet')"),
    ],
)
def test_a_write_by_an_absolute_path_stops_the_script_unless_it_is_allowed(run, m, py):
    for folder in ("code", "far"):
        Path(folder).mkdir()
    for name, text in {"code/a.m": f"x = 1;\n{m}", "code/a.py": f"x = 1\n{py}"}.items():
        Path(name).write_text(text.replace("TOP", Path.cwd().as_posix()))
    before = state()
    message = run("compare code/a.m code/a.py", status=2).err
    assert "line 2" in message and f"--allow-write {Path('far').resolve()}" in message
    assert state() == before
    out = run("compare code/a.m code/a.py --allow-write far", status=2 * bool(m)).out
    assert any(Path("far").iterdir()) and ("Python does not write" in out) == bool(m)


def test_an_edit_during_the_run_stays(run):
    gmm.save("a.mat", x=1)
    Path("notes.txt").write_text("old")
    edit = f"echo edited > {Path('notes.txt').resolve()}"
    Path("a.py").write_text(f"import os; x = 1; os.system({edit!r})")
    run("compare a.mat a.py")
    assert Path("notes.txt").read_text().strip() == "edited"


def test_a_change_through_a_link_is_said_first(run, monkeypatch):
    monkeypatch.setattr(scratch, "_MOST_BYTES", 1000)
    gmm.save("a.mat", x=1)
    Path("large.bin").write_bytes(bytes(2000))
    Path("a.py").write_text("import os; x = 1; os.system('echo >> large.bin')")
    out = " ".join(run("compare a.mat a.py", status=2).out.split())
    assert "large.bin CHANGED" in out.partition("while the scripts ran")[0]
