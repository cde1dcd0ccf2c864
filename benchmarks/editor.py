"""A language server with one open schema, in which someone types."""

import time
from pathlib import Path
from typing import Any

import programs
from client import Client, Json, Message

CAPABILITIES = {
    "textDocument": {
        "diagnostic": {},
        "publishDiagnostics": {"versionSupport": True},
        "codeAction": {"dataSupport": True, "resolveSupport": {"properties": ["edit"]}},
        "hover": {"contentFormat": ["markdown"]},
    }
}

# The protocol's `triggerKind` of a request for code actions.
BY_HAND, BY_CURSOR = 1, 2


class Editor:
    """Runs our server, which pushes diagnostics, or VS Code's, whose pushes are debounced and so are pulled."""

    def __init__(self, file: Path, *, is_peer: bool = False) -> None:
        program = programs.vscode_json_server() if is_peer else programs.ours()
        text = file.read_text()
        self.is_peer = is_peer
        self.document = {"uri": file.as_uri()}
        self.version = 1
        self.cursor = inside_middle_description(text)
        self.diagnostics: list[Any] = []

        start = time.perf_counter()
        self.client = Client([program, "--stdio"])
        options = {"handledSchemaProtocols": ["file"]} if is_peer else {}
        params = {"rootUri": file.parent.as_uri(), "capabilities": CAPABILITIES, "initializationOptions": options}
        self.client.wait_for(self.client.request("initialize", {"processId": None, **params}))
        self.client.notify("initialized", {})
        item = {**self.document, "languageId": "json", "version": self.version, "text": text}
        self.client.notify("textDocument/didOpen", {"textDocument": item})
        self.first_result = self.await_diagnostics() - start

    def type_letter(self) -> None:
        self.version += 1
        change = {"range": {"start": self.cursor, "end": self.cursor}, "text": "x"}
        document = {**self.document, "version": self.version}
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def await_diagnostics(self) -> float:
        """The time at which the diagnostics of the current version arrived."""
        if self.is_peer:
            message = self.ask("textDocument/diagnostic", {})
            self.diagnostics = message.field("result")["items"]
            return message.arrival
        while True:
            message = self.client.wait_for(b"textDocument/publishDiagnostics")
            params = message.field("params")
            if params["version"] == self.version:
                self.diagnostics = params["diagnostics"]
                return message.arrival

    def edit_latency(self) -> float:
        self.type_letter()
        start = time.perf_counter()
        return self.await_diagnostics() - start

    def ask(self, method: str, params: Json) -> Message:
        return self.client.wait_for(self.client.request(method, {"textDocument": self.document, **params}))

    def close(self) -> None:
        self.client.close()


def inside_middle_description(text: str) -> dict[str, int]:
    opening = '"description": "'
    offset = text.index(opening, len(text) // 2) + len(opening)
    return {"line": text.count("\n", 0, offset), "character": offset - text.rindex("\n", 0, offset) - 1}
