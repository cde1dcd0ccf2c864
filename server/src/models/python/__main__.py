"""Answers request.json in this folder with reply.json. `protocol.rs` describes both."""

import json
import os
from pathlib import Path

from schema_lsp_extractor.loading import UnusableTargetError, require_pydantic_2

folder = Path(__file__).resolve().parent
request = json.loads((folder / "request.json").read_text(encoding="utf-8"))
reply: dict[str, object]
try:
    require_pydantic_2()
    from schema_lsp_extractor.extraction import extract

    reply = {"extracted": extract(request["module"], request["name"], request["wanted"])}
except UnusableTargetError as error:
    reply = {"failed": str(error)}
(folder / "reply.json").write_text(json.dumps(reply), encoding="utf-8")
# A thread that the user's module started must not keep the process alive.
os._exit(0)
