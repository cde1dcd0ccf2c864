"""Just enough of an LSP client to time a server.

A message is recognised by its bytes, and its time is that of its last byte, so that Python's
parsing is never on the clock.
"""

import json
import re
import subprocess
import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]


class Message(NamedTuple):
    arrival: float
    body: bytes

    def field(self, name: str) -> Any:
        message = json.loads(self.body)
        if name not in message:
            raise RuntimeError(f"expected `{name}` in {self.body[:300]!r}")
        return message[name]


class Client:
    def __init__(self, argv: Sequence[str | Path], *, hides_log: bool = False) -> None:
        log = subprocess.DEVNULL if hides_log else None
        self.process = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        assert self.process.stdin
        assert self.process.stdout
        self.stdin, self.stdout = self.process.stdin, self.process.stdout
        self.unread: list[Message] = []
        self.serials = count()

    def notify(self, method: str, params: Json) -> None:
        """Queues a message. It leaves with the next `wait_for`, in one write with its neighbours."""
        self.queue({"method": method, "params": params})

    def request(self, method: str, params: Json) -> bytes:
        """Queues a request, and gives the bytes that mark its response."""
        identifier = f"request-{next(self.serials)}"
        self.queue({"id": identifier, "method": method, "params": params})
        return json.dumps(identifier).encode()

    def queue(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def wait_for(self, mark: bytes) -> Message:
        self.stdin.flush()
        while not (found := next((message for message in self.unread if mark in message.body), None)):
            self.unread.append(self.read())
        self.unread.remove(found)
        return found

    def read(self) -> Message:
        headers = b"".join(iter(self.header, b"\r\n"))
        body = self.stdout.read(int(re.findall(rb"Content-Length: (\d+)", headers)[0]))
        return Message(time.perf_counter(), body)

    def header(self) -> bytes:
        if not (line := self.stdout.readline()):
            raise RuntimeError(f"{self.process.args!r} ended early")
        return line

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
