"""Times schema-lsp beside its peers, and prints Markdown tables of medians and ratios.

Needs Linux and GNU time. Peers are installed under target/ unless the environment names them:
SCHEMALINT_BINARY, VSCODE_JSON_SERVER and SCHEMA_LSP_BASELINE. SCHEMA_LSP_BINARY names our own.
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import commands
import editing
import scaling
from setting import Setting

SECTIONS = {
    "check": commands.check,
    "diagnostics": editing.diagnostics,
    "requests": editing.requests,
    "rewrite": commands.rewrite,
    "decode": commands.decode,
    "scaling": scaling.scaling,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of schemas, as `judge.py unpack` writes it")
    parser.add_argument("sections", nargs="*", metavar="section", help=f"{', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other generated inputs")
    parser.add_argument("--rounds", type=int, default=5, help="repeats of slow jobs; quick ones get a multiple")
    args = parser.parse_intermixed_args()
    if not args.corpus.is_dir():
        parser.error(f"{args.corpus} is not a folder; tests/conformance/README.md says how to get the corpus")
    if unknown := set(args.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(unknown)}")

    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, ", end="")
    print(f"seed {args.seed}. A ratio in bold misses its goal.")
    for name in args.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](Setting(args.corpus.resolve(), Path(scratch), args.seed, args.rounds))


if __name__ == "__main__":
    main()
