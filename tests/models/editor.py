"""As much of an editor as it takes to apply a quick fix from the real server."""

from __future__ import annotations

import json
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from project import BINARY, Project

Message = dict[str, Any]
PATIENCE_SECONDS = 60


class Editor:
    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self.to_server, self.from_server = to_server, from_server

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.to_server.flush()

    def messages(self) -> Iterator[Message]:
        while header := self.from_server.readline():
            length = int(header.split(b":")[1])
            while self.from_server.readline().strip():
                pass
            message: Message = json.loads(self.from_server.read(length))
            if "id" in message and "method" in message:
                self.send(id=message["id"], result=None)
            yield message
        raise AssertionError("the server did not answer")

    def request(self, method: str, params: Message) -> Any:
        self.send(id=method, method=method, params=params)
        return next(it for it in self.messages() if it.get("id") == method)["result"]

    def diagnostics(self, uri: str) -> list[Message]:
        """The first that are not empty: the sites in other files may take a moment to be found."""
        published = (it["params"] for it in self.messages() if it.get("method") == "textDocument/publishDiagnostics")
        found: list[Message] = next(it["diagnostics"] for it in published if it["uri"] == uri and it["diagnostics"])
        return found


@contextmanager
def editor_in(project: Project) -> Iterator[Editor]:
    command = [str(BINARY), "--stdio"]
    with subprocess.Popen(command, cwd=project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin
        assert server.stdout
        deadline = threading.Timer(PATIENCE_SECONDS, server.kill)
        deadline.start()
        try:
            editor = Editor(server.stdin, server.stdout)
            editor.request("initialize", {"rootUri": project.root.as_uri(), "capabilities": {}})
            editor.send(method="initialized", params={})
            yield editor
        finally:
            deadline.cancel()
            server.kill()


def apply_quick_fix(project: Project, name: str, rule: str) -> None:
    """Takes the first action at the rule's first finding. The file must be ASCII."""
    path = project.root / name
    uri, text = path.as_uri(), path.read_text(encoding="ascii")
    with editor_in(project) as editor:
        language = "python" if path.suffix == ".py" else "javascript"
        document = {"uri": uri, "languageId": language, "version": 1, "text": text}
        editor.send(method="textDocument/didOpen", params={"textDocument": document})
        diagnostic = next(it for it in editor.diagnostics(uri) if it["code"] == rule)
        context = {"diagnostics": [diagnostic], "only": ["quickfix"]}
        params = {"textDocument": {"uri": uri}, "range": diagnostic["range"], "context": context}
        action = editor.request("textDocument/codeAction", params)[0]
    assert not action["title"].startswith("Ignore"), action["title"]
    lines = text.splitlines(keepends=True)

    def offset(position: Message) -> int:
        return sum(map(len, lines[: position["line"]])) + int(position["character"])

    for edit in reversed(action["edit"]["changes"][uri]):
        text = text[: offset(edit["range"]["start"])] + edit["newText"] + text[offset(edit["range"]["end"]) :]
    path.write_text(text, encoding="ascii")
