"""A reader's folder, and a stand-in for the API on loopback."""

import json
import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import jsonschema
import pytest

import page
import replies


class MockApi(BaseHTTPRequestHandler):
    """Breaks a residual check until it is told so. Like the API, it keeps to the schema that it is sent."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = replies.GOOD if "/tags" in json.dumps(request["input"]) else replies.REPEATED_TAG
        assert self.path == "/v1/responses"
        assert request["text"]["format"]["strict"]
        jsonschema.validate(json.loads(answer), request["text"]["format"]["schema"])
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(replies.response(replies.text(answer))).encode())


@pytest.fixture(scope="session")
def api_url() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), MockApi) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@pytest.fixture
def shell(tmp_path: Path, api_url: str) -> Callable[..., subprocess.CompletedProcess[str]]:
    """Runs a command in a folder that holds the page's files, with errors and output interleaved."""
    for name, body in page.FILES.items():
        (tmp_path / name).write_text(body)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/schema-lsp").symlink_to(os.environ["SCHEMA_LSP_BINARY"])
    # Built from nothing, so that no real key, endpoint or proxy can take part.
    environment = {
        "PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "OPENAI_BASE_URL": api_url,
        "OPENAI_API_KEY": "unused",
    }

    def run(command: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        argv = ["bash", "-c", f"exec 2>&1; {command}"]
        return subprocess.run(
            argv, cwd=tmp_path, env=environment, input=stdin, stdout=subprocess.PIPE, text=True, timeout=120
        )

    return run
