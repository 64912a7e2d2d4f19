"""Octave as a process, and the way that messages reach it.

A message is written to a file in a private folder, and one byte or line on the process's own pipes
says that it is there. That needs no port, and keeps binary data out of pipes that Windows opens as
text. Octave's line arrives among what it prints, so text and calls stay in order.
"""

import codecs
import os
import secrets
import shutil
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from ...errors import GMMError
from . import wire
from .child import Child
from .installation import environment_for, find_octave, is_confined

HARNESS = Path(__file__).resolve().with_name("harness")
_OPTIONS = ("--quiet", "--norc", "--no-history", "--no-line-editing")
_START = "addpath(getenv('GMM_PORT_HARNESS')); port_start();"
OUTPUT_LOCK = threading.RLock()
"""Held while standard output and warnings, which all threads share, are used or redirected."""


class OctaveEndedError(GMMError):
    """Octave could not start, or is no longer running."""


class Channel:
    """A running Octave. `folder` is private, and holds the stand-ins and the message.

    Attributes
    ----------
    printed : file or None
        Where Octave's text goes, if not to standard output.
    """

    def __init__(self, folder: Path) -> None:
        executable = find_octave()
        self._sentinel = f"\x01{secrets.token_hex(8)}\x02"
        self._unread = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._in_warning = False
        self.printed: TextIO | None = None
        self._held: list[str] | None = []  # What Octave prints as it starts is not shown.
        self._message = (folder / "message").open("w+b", buffering=0)
        # A snap cannot read a hidden folder, in which the package may be installed.
        harness = shutil.copytree(HARNESS, folder / "harness") if is_confined() else HARNESS
        environment = {
            "GMM_PORT_HARNESS": str(harness),
            "GMM_PORT_FOLDER": str(folder),
            "GMM_PORT_SENTINEL": self._sentinel,
        }
        try:
            self.child = Child(
                "Octave",
                [executable, *_OPTIONS, "--eval", _START],
                cwd=folder,
                env=os.environ | environment_for(executable) | environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
            )
        except OSError as error:
            self._message.close()
            raise OctaveEndedError(f"{executable}: {error.strerror}.") from None
        assert self.child.process.stdin and self.child.process.stdout
        self._input = self.child.process.stdin
        self._output = self.child.process.stdout

    def send(self, kind: str, values: Sequence[Any], convert: Callable[[Any], Any]) -> None:
        """Write how many values there are, and then each, and tell Octave the message's kind."""
        self._message.seek(0)
        with open(self._message.fileno(), "wb", closefd=False) as file:
            file.write(struct.pack("d", len(values)))
            for value in values:
                wire.write(file, value, convert)
        with suppress(OSError):  # If Octave has gone, the next wait says so.
            self._input.write(kind[0].encode())

    def receive(self, resolve: Callable[[Any], Any]) -> tuple[str, list[Any]]:
        """Show what Octave prints until it has a message, and return its heading and values."""
        while self._sentinel not in self._unread:
            # The end of what has come may be the beginning of the sentinel.
            cut = self._unread.find("\x01", max(0, len(self._unread) - len(self._sentinel)))
            cut = len(self._unread) if cut < 0 else cut
            self._show(self._unread[:cut])
            if not (chunk := self._output.read(1 << 16)):
                status = self.child.process.wait()
                last_words = " ".join("".join(self._held or ()).split())[-300:]
                raise OctaveEndedError(f"Octave ended with status {status}. {last_words}".strip())
            self._unread = self._unread[cut:] + self._decoder.decode(chunk)
        text, _, self._unread = self._unread.partition(self._sentinel)
        self._show(text)
        self._held = None
        self._message.seek(0)
        with open(self._message.fileno(), "rb", closefd=False) as file:
            count, length = map(int, file.readline().split())
            heading = file.read(length).decode(errors="replace")
            return heading, [wire.read(file, resolve) for _ in range(count)]

    def _show(self, text: str) -> None:
        """Pass text on. Both of Octave's streams share one pipe, to keep their order."""
        if self._held is not None:
            self._held.append(text)
            return
        for line in text.replace("\r\n", "\n").splitlines(keepends=True):
            self._in_warning |= line.startswith("warning: ")
            with OUTPUT_LOCK:
                stream = sys.stderr if self._in_warning else self.printed
                print(line, end="", file=stream, flush=True)
            self._in_warning &= not line.endswith("\n")

    def close(self) -> None:
        """End Octave."""
        self.child.end()
        for file in (self._input, self._output, self._message):
            file.close()
