"""docs/python.md is true: its programs type-check, and print what it shows."""

import json
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from mock_api import ANSWER, fits
from replies import Json, response, text

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
FILES: dict[str, str] = dict(re.findall(r'^```python title="(.+?)"\n(.*?)^```$', PAGE, re.M | re.S))
OUTPUTS: dict[str, str] = dict(re.findall(r"^```console\n\$ python (\S+)\n(.*?)^```$", PAGE, re.M | re.S))


def reply_to(request: Json) -> Json:
    if tools := request.get("tools"):
        assert fits(tools[0]["parameters"], ANSWER)
        return response({"type": "function_call", "call_id": "call_1", "name": tools[0]["name"], "arguments": ANSWER})
    assert fits(request["text"]["format"]["schema"], ANSWER)
    # The program that retries gets a reason to.
    is_first_try = "euros" in json.dumps(request["input"]) and "/period" not in json.dumps(request["input"])
    return response(text(ANSWER.replace("2026", "0.5") if is_first_try else ANSWER))


def stream_of(reply: Json) -> str:
    middle = ANSWER.index(',"period"')
    events: list[Json] = [
        {"type": "response.output_text.delta", "delta": ANSWER[:middle]},
        {"type": "response.output_text.delta", "delta": ANSWER[middle:]},
        {"type": "response.completed", "response": reply},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply, is_stream = reply_to(request), request.get("stream")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        self.wfile.write((stream_of(reply) if is_stream else json.dumps(reply)).encode())


@pytest.fixture(scope="module")
def api_url() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    for name, body in FILES.items():
        (tmp_path / name).write_text(body)
    return tmp_path


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_program_prints_what_the_page_shows(name: str, folder: Path, api_url: str) -> None:
    # Built from nothing, so that no real key, endpoint or proxy can take part.
    environment = {"OPENAI_BASE_URL": api_url, "OPENAI_API_KEY": "unused", "OPENAI_AGENTS_DISABLE_TRACING": "1"}
    printed = subprocess.check_output([sys.executable, name], cwd=folder, env=environment, text=True, timeout=60)
    assert printed == OUTPUTS[name]


def test_no_program_goes_untested() -> None:
    assert PAGE.count("```python") == len(FILES)
    assert FILES.keys() == {"invoice.py", *OUTPUTS}


def test_the_programs_type_check(folder: Path) -> None:
    cache = Path(__file__).parents[2] / "target/mypy-manual"
    subprocess.run([sys.executable, "-m", "mypy", "--strict", f"--cache-dir={cache}", "."], cwd=folder, check=True)
