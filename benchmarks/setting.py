"""What every section is given."""

import json
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setting:
    given_corpus: Path | None
    scratch: Path
    seed: int
    rounds: int
    applications: list[Path]
    examples: list[Path]

    @property
    def corpus(self) -> Path:
        if self.given_corpus is None:
            raise SystemExit("this section needs the corpus; tests/conformance/README.md says how to get it")
        return self.given_corpus

    def random(self) -> random.Random:
        return random.Random(self.seed)

    def write(self, name: str, content: object) -> Path:
        """Saves text as it is, and anything else as indented JSON."""
        file = self.scratch / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return file
