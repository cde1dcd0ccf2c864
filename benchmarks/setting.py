"""What every section is given."""

import json
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setting:
    corpus: Path
    scratch: Path
    seed: int
    rounds: int

    def random(self) -> random.Random:
        return random.Random(self.seed)

    def write(self, name: str, content: object) -> Path:
        """Saves text as it is, and anything else as indented JSON."""
        file = self.scratch / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return file
