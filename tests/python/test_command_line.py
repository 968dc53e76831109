"""Python and the command line train the same models, and read each other's."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from fillnet import Imputer
from pandas.testing import assert_frame_equal


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fillnet(*arguments: object) -> None:
    subprocess.run(["fillnet", *map(str, arguments), "--quiet"], check=True)


def test_the_same_seed_gives_the_same_fills(penguins, penguins_csv):
    fillnet("impute", penguins_csv, "-o", "out.csv", "--steps", 30, "--seed", 7)
    filled = Imputer(steps=30, random_state=7).fit_transform(penguins)
    assert_frame_equal(filled, pd.read_csv("out.csv"), check_dtype=False, check_exact=True)


def test_the_same_seed_gives_the_same_draws(penguins, penguins_csv):
    fillnet("impute", penguins_csv, "-o", "out.csv", "--steps", 30, "-m", 3)
    draws = Imputer(steps=30, draws=3).fit(penguins).sample(penguins, 3)

    expected = pd.read_csv("out.csv").query("`.imp` > 0").iloc[:, 2:].reset_index(drop=True)
    assert_frame_equal(pd.concat(draws, ignore_index=True), expected, check_exact=True)
    assert not draws[0].equals(draws[1])


def test_a_model_goes_to_the_command_line(penguins, penguins_csv):
    typed = penguins.assign(late=penguins["year"] > 2007).convert_dtypes()
    typed = typed.astype({"sex": "category", "year": "category"})
    typed.loc[5, ["late", "year"]] = None
    typed.to_csv("in.csv", index=False)
    imputer = Imputer(steps=30).fit(typed)
    imputer.save("model")

    fillnet("impute", "in.csv", "-o", "out.csv", "--model", "model")

    expected = pd.read_csv("out.csv").astype(typed.dtypes)
    assert_frame_equal(imputer.transform(typed), expected, check_exact=True)


def test_a_model_comes_from_the_command_line(penguins):
    penguins.loc[0, ["year", "body_mass_g"]] = [np.nan, -1]
    penguins.to_csv("in.csv", index=False)
    flags = ["--category", "year", "--ordered", "sex=female,male", "--na", "body_mass_g=-1"]
    fillnet("train", "in.csv", "-o", "model", "--steps", 30, "--method", "dae", *flags)
    fillnet("impute", "in.csv", "-o", "out.csv", "--model", "model")

    imputer = Imputer.load("model")

    assert imputer.method == "dae"
    assert imputer.get_feature_names_out().tolist() == penguins.columns.tolist()
    assert_frame_equal(imputer.transform(penguins), pd.read_csv("out.csv"), check_exact=True)


@pytest.mark.parametrize("shape", [(40, 5), (40, 5, 6), (40, 3, 5, 6)])
def test_arrays_get_the_same_fills(shape):
    random = np.random.default_rng(0)
    values = random.random(shape, dtype=np.float32)
    values[random.random(shape) < 0.2] = np.nan
    np.save("in.npy", values)
    fillnet("impute", "in.npy", "-o", "out.npy", "--steps", 5)
    np.testing.assert_array_equal(Imputer(steps=5).fit_transform(values), np.load("out.npy"))


def test_bad_files_are_refused(penguins, penguins_csv):
    with pytest.raises(FileNotFoundError):
        Imputer.load("absent")
    with pytest.raises(ValueError, match=r"penguins\.csv"):
        Imputer.load(penguins_csv)
    with pytest.raises(OSError, match="absent"):
        Imputer("mean").fit(penguins).save("absent/model")
