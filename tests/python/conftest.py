import os
from pathlib import Path

# OpenMP reads this as it loads.
os.environ["OMP_NUM_THREADS"] = "1"

import pandas as pd
import pytest


@pytest.fixture
def penguins_csv() -> Path:
    return Path(__file__).parents[2] / "examples" / "penguins.csv"


@pytest.fixture
def penguins(penguins_csv: Path) -> pd.DataFrame:
    return pd.read_csv(penguins_csv)
