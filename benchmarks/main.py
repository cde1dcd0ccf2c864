"""Times schema-lsp beside its peers, and prints Markdown tables of medians and ratios.

Needs Linux and GNU time. Peers are installed under target/ unless the environment names them:
SCHEMALINT_BINARY, VSCODE_JSON_SERVER, RUFF_BINARY, OXLINT_BINARY and SCHEMA_LSP_BASELINE.
SCHEMA_LSP_BINARY names our own.
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import commands
import editing
import modules
import scaling
import trees
from setting import Setting

SECTIONS = {
    "check": commands.check,
    "diagnostics": editing.diagnostics,
    "requests": editing.requests,
    "modules": modules.diagnostics,
    "rewrite": commands.rewrite,
    "decode": commands.decode,
    "scaling": scaling.scaling,
    "code": trees.check,
}


def folder(written: str) -> Path:
    if not Path(written).is_dir():
        raise argparse.ArgumentTypeError(f"{written} is not a folder")
    return Path(written).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, help="a folder of schemas, as `judge.py unpack` writes it")
    parser.add_argument(
        "sections", nargs="*", metavar="section", help=f"{', '.join(SECTIONS)} (default: all with input)"
    )
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other generated inputs")
    parser.add_argument("--rounds", type=int, default=5, help="repeats of slow jobs; quick ones get a multiple")
    for flag, what in (("--application", "an application's tree"), ("--examples", "an SDK's own examples")):
        parser.add_argument(flag, type=folder, action="append", default=[], metavar="TREE", help=f"{what}, for `code`")
    args = parser.parse_intermixed_args()
    has_trees = bool(args.application or args.examples)
    if not args.corpus and not has_trees:
        parser.error("name the corpus, or trees with --application or --examples")
    if "code" in args.sections and not has_trees:
        parser.error("the section `code` needs --application or --examples")
    if args.corpus and not args.corpus.is_dir():
        parser.error(f"{args.corpus} is not a folder; tests/conformance/README.md says how to get the corpus")
    if unknown := set(args.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(unknown)}")

    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, ", end="")
    print(f"seed {args.seed}. A ratio in bold misses its goal.")
    corpus = args.corpus.resolve() if args.corpus else None
    for name in args.sections or [name for name in SECTIONS if (has_trees if name == "code" else corpus)]:
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](Setting(corpus, Path(scratch), args.seed, args.rounds, args.application, args.examples))


if __name__ == "__main__":
    main()
