"""The language server: diagnostics beside VS Code's JSON server, and requests beside diagnostics."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from client import Message
from editor import BY_CURSOR, BY_HAND, Editor
from measure import Job, interleaved
from schemas import documents
from setting import Setting
from tables import against_peer, at_most, duration, table

# V8 needs this many edits to finish compiling the peer.
WARM_UP = 20
SOURCES = 200


def diagnostics(setting: Setting) -> None:
    def first_result(file: Path, is_peer: bool) -> float:
        with closing(Editor(file, is_peer=is_peer)) as editor:
            return editor.first_result

    edits, starts, peaks = [], [], []
    for label, is_faulty, file in files_to_edit(setting):
        with closing(Editor(file)) as our_editor, closing(Editor(file, is_peer=True)) as their_editor:
            if bool(our_editor.diagnostics) != is_faulty:
                raise RuntimeError(f"the {label} schema got {our_editor.diagnostics[:1]}")
            jobs: list[Job] = [our_editor.edit_latency, their_editor.edit_latency]
            interleaved(jobs, WARM_UP)
            ours, theirs = interleaved(jobs, setting.rounds * 10)
            shown = f"{len(our_editor.diagnostics)} and {len(their_editor.diagnostics)} diagnostics"
            edits.append(against_peer(f"{label} ({shown})", ours, theirs, 2))
            ours, theirs = our_editor.client.peak_mebibytes(), their_editor.client.peak_mebibytes()
            peaks.append(against_peer(label, ours, theirs, 5, is_memory=True))
        ours, theirs = interleaved([partial(first_result, file, is_peer) for is_peer in (False, True)], setting.rounds)
        starts.append(against_peer(label, ours, theirs, 10))

    columns = ["Schema", "schema-lsp", "VS Code's JSON server", "Ratio", "Goal"]
    table("Edit to diagnostics", columns, edits)
    table("Start to first diagnostics", columns, starts)
    table("Peak memory after the edits", columns, peaks)


def files_to_edit(setting: Setting) -> Iterator[tuple[str, bool, Path]]:
    """Each schema alone, and then the first in a project that generates provider files."""
    schemas = list(documents(setting.random()))
    for label, is_faulty, text in schemas:
        yield label, is_faulty, setting.write("schema.json", text)
    label, is_faulty, text = schemas[0]
    sources = [setting.write(f"project/source{n}.json", text).name for n in range(SOURCES)]
    entries = "".join(f'"{name}" = "generated/{name}"\n' for name in sources)
    setting.write("project/schema-lsp.toml", f"[generate]\n{entries}")
    yield f"{label}, beside {SOURCES} sources", is_faulty, setting.write("project/schema.json", text)


def requests(setting: Setting) -> None:
    def rows() -> Iterator[list[str]]:
        for label, is_faulty, text in documents(setting.random()):
            with closing(Editor(setting.write("schema.json", text))) as editor:
                for name, goal, ask in questions(editor):
                    if is_faulty and not ask().field("result"):
                        raise RuntimeError(f"{name} gave nothing for the {label} schema")
                    jobs: list[Job] = [editor.edit_latency, partial(after_edit, editor, ask), partial(latency, ask)]
                    edit, *answers = interleaved(jobs, setting.rounds * 3)
                    cells = [f"{duration(seconds)} ({at_most(seconds / edit, goal)})" for seconds in answers]
                    yield [label, name, duration(edit), *cells, f"≤ {goal}x"]

    table("Requests", ["Schema", "Request", "Edit to diagnostics", "Right after an edit", "Again", "Goal"], rows())


def questions(editor: Editor) -> list[tuple[str, int, Callable[[], Message]]]:
    """Each request with its goal. They are made at a finding where there is one, as a user's would be."""
    # An exact fix, such as a merge, leaves nothing for a hint to say.
    shown = [diagnostic for diagnostic in editor.diagnostics if diagnostic["code"] == "optional-property"]
    position = shown[len(shown) // 2]["range"]["start"] if shown else editor.cursor
    top = max(position["line"] - 50, 0)
    screen = {"start": {"line": top, "character": 0}, "end": {"line": top + 100, "character": 0}}

    def actions(**context: object) -> Message:
        params = {"range": {"start": position, "end": position}, "context": {"diagnostics": [], **context}}
        return editor.ask("textDocument/codeAction", params)

    def fix_all() -> Message:
        offer = actions(only=["source.fixAll"], triggerKind=BY_HAND)
        if not (offered := offer.field("result")):
            return offer
        return editor.client.wait_for(editor.client.request("codeAction/resolve", offered[0]))

    return [
        ("Hover", 2, partial(editor.ask, "textDocument/hover", {"position": position})),
        ("Code actions, as the cursor moves", 2, partial(actions, triggerKind=BY_CURSOR)),
        ("Code actions, asked for by hand", 2, partial(actions, triggerKind=BY_HAND)),
        ("Inlay hints", 2, partial(editor.ask, "textDocument/inlayHint", {"range": screen})),
        ("Code lens", 2, partial(editor.ask, "textDocument/codeLens", {})),
        ("Preview", 10, partial(editor.ask, "schema-lsp/preview", {})),
        ("Fix-all, with its edit", 10, fix_all),
    ]


def latency(ask: Callable[[], Message]) -> float:
    start = time.perf_counter()
    return ask().arrival - start


def after_edit(editor: Editor, ask: Callable[[], Message]) -> float:
    editor.type_letter()
    seconds = latency(ask)
    editor.await_diagnostics()
    return seconds
