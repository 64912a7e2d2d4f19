"""`compare` and `verify` leave every file as it was, however they end."""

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

# Each side reads the first state, and then changes files in every way. TOP is an absolute path.
M = """
x = load('../data/x.txt'); log = fileread('log.txt'); far = fileread('TOP/far/log.txt');
is_fresh = ~exist('new.txt', 'file') && ~exist('../out/new.mat', 'file');
beside = [mfilename('fullpath') '.txt'];
for place = {'log.txt', 'new.txt', '../data/x.txt', 'TOP/far/log.txt', beside}
    fid = fopen(place{1}, 'a'); fprintf(fid, 'more'); fclose(fid);
end
save('work.mat', 'x'); save('../out/new', 'x'); save('TOP/code/work.mat', 'x', '-append');
save('TOP/far/a.txt', 'x', '-ascii'); dlmwrite('TOP/far/b.txt', x);
imwrite(uint8(eye(2)), 'TOP/far/c.png');
mkdir('TOP/far/one/two'); copyfile('log.txt', 'TOP/far/one'); copyfile('log.txt', 'TOP/far');
movefile('TOP/far/tree', 'TOP/far/moved'); dlmwrite('TOP/far/moved/leaf.txt', 1);
delete('old.txt'); delete('TOP/code/old.txt'); rmdir('../out', 's'); rmdir('TOP/out', 's');
system('echo more >> log.txt');
"""
PY = """
import os, shutil
from pathlib import Path
import numpy as np
from gmm_matlab_port import save
x = np.loadtxt('../data/x.txt'); log = open('log.txt').read(); far = open('TOP/far/log.txt').read()
is_fresh = not os.path.exists('new.txt') and not os.path.exists('../out/new.mat')
for place in ['log.txt', 'new.txt', '../data/x.txt', 'TOP/far/log.txt', __file__ + '.txt']:
    open(place, 'a').write('more')
save('work.mat', x=x); save('../out/new', x=x); save('TOP/code/work.mat', x=x)
os.makedirs('TOP/far/one/two'); np.save('TOP/far/one/a', x); shutil.copy('log.txt', 'TOP/far')
os.rename('TOP/far/tree', 'TOP/far/moved'); Path('TOP/far/moved/leaf.txt').write_text('1')
os.remove('old.txt'); Path('TOP/code/old.txt').unlink()
shutil.rmtree('../out'); shutil.rmtree('TOP/out')
os.system('echo more >> log.txt')
"""


def state():
    return {
        path: path.is_file()
        and (hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns)
        for path in Path().rglob("*")
    }


def project(m="", py=""):
    texts = {
        "code/a.m": M + m,
        "code/a.py": PY + py,
        "mine/Init_Random2.m": "function [W, M, V] = Init_Random2()\n"
        "dlmwrite('TOP/far/log.txt', 1); dlmwrite('new.txt', 1); W = 1; M = 1; V = 1;\n" + m,
        "data/x.txt": "1 2",
        **dict.fromkeys(("code/log.txt", "code/old.txt", "out/old.txt"), "near"),
        **dict.fromkeys(("far/log.txt", "far/tree/leaf.txt"), "far"),
    }
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text.replace("TOP", Path.cwd().as_posix()))
    gmm.save("code/work.mat", x=np.array([1, 3]))
    return state()


def test_each_side_starts_from_the_same_files_and_leaves_them(run):
    before = project()
    run("compare code/a.m code/a.py --ignore beside,*.txt,*.mat,*.png")
    assert state() == before


def test_a_workspace_is_neither_replaced_nor_compared_with_itself(run):
    before = project()
    run("compare code/work.mat code/a.py", status=1)
    assert state() == before


def test_verify_leaves_the_files(run):
    before = project()
    run("verify --matlab-dir mine", status=1)
    assert state() == before


ENDLESS = "dlmwrite('TOP/ready', 1); while true, end", "open('TOP/ready', 'w')\nwhile True: pass"
COMMANDS = [
    "compare code/a.m code/a.py",
    "compare code/work.mat code/a.py",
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
    run("compare a.mat a.py")
    assert state() == before


def test_without_the_right_to_make_links_the_backups_are_enough(run, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    gmm.save("a.mat", x=1)
    Path("a.py").write_text("x = 1; open('a.mat', 'w'); open('new.txt', 'w')")
    before = state()
    run("compare a.mat a.py")
    assert state() == before
