"""The folder of finished runs: NAME.json for each, and NAME.KIND.png for those of seed 1."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from plan import Run


@dataclass(frozen=True)
class Results:
    folder: Path
    seeds: int

    def path(self, run: Run, ending: str = ".json") -> Path:
        return self.folder / (run.name + ending)

    def values(self, run: Run, measure: str) -> list[Any]:
        """One figure of a run, from each seed that has finished."""
        paths = [self.path(replace(run, seed=seed)) for seed in range(1, self.seeds + 1)]
        return [json.loads(path.read_text())[measure] for path in paths if path.exists()]
