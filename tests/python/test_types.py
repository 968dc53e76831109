"""Only holes change: the index, the names, the dtypes and the categories all stay."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from fillnet import HolesLeftWarning, Imputer
from pandas.testing import assert_frame_equal, assert_series_equal

ROWS = np.arange(60)
HOLES = ROWS % 7 == 3
WORDS = np.array(["low", "mid", "high", "mid"])[ROWS % 4]

FILLED = {
    "float64": pd.Series(ROWS / 8),
    "float32": pd.Series(ROWS / 7, dtype="float32"),
    "Float64": pd.Series(ROWS / 8, dtype="Float64"),
    "Int8": pd.Series(ROWS, dtype="Int8"),
    "beyond a double": pd.Series(2**60 + 1025 * ROWS, dtype="Int64"),
    "boolean": pd.Series(ROWS % 3 == 0, dtype="boolean"),
    "str": pd.Series(WORDS),
    "string": pd.Series(WORDS, dtype="string"),
    "object": pd.Series(WORDS, dtype=object),
    "object bools": pd.Series(ROWS % 3 == 0, dtype=object),
    "object numbers": pd.Series([Decimal(int(i)) / 4 for i in ROWS]),
    "odd words": pd.Series(np.array(["", "NA", "a", "A", " ", "é"])[ROWS % 6]),
    "category": pd.Series(pd.Categorical(WORDS, ["unused", "mid", "high", "low"])),
    "category of numbers": pd.Series(pd.Categorical(ROWS % 3 * 10)),
    "intervals": pd.Series(pd.cut(ROWS, 4)),
    "ordered": pd.Series(pd.Categorical(WORDS, ["low", "mid", "high", "top"], ordered=True)),
    "sparse": pd.Series(ROWS / 8, dtype="Sparse[float64]"),
    "constant": pd.Series(["same"] * 60),
}
LEFT = {
    "when": pd.Series(pd.date_range("2020-01-01", periods=60, tz="UTC")),
    "wait": pd.Series(pd.to_timedelta(ROWS, "h")),
    "day": pd.Series([f"2021-03-{i % 28 + 1:02}" for i in ROWS]),
    "name": pd.Series([f"name {i}" for i in ROWS]),
    "patient_id": pd.Series(1000.0 + ROWS),
    "lists": pd.Series([[i] for i in ROWS]),
    "nothing": pd.Series(np.full(60, np.nan)),
}


def beside_numbers(name: str, column: pd.Series) -> pd.DataFrame:
    frame = pd.DataFrame({"x": ROWS % 4, "flag": ROWS % 2 == 0, name: column.mask(HOLES)})
    return frame.set_axis(pd.Index(ROWS // 2, name="repeats"))


@pytest.mark.parametrize("name", FILLED)
def test_a_column_is_filled_in_its_own_type(name):
    frame = beside_numbers(name, FILLED[name])
    before = frame.copy()

    filled = Imputer(steps=5).fit_transform(frame)

    assert_frame_equal(frame, before)
    assert_frame_equal(filled[~HOLES], frame[~HOLES], check_exact=True)
    assert not filled.isna().any(axis=None)


@pytest.mark.parametrize("name", LEFT)
def test_a_column_that_cannot_be_filled_passes_through(name):
    frame = beside_numbers(name, LEFT[name])
    with pytest.warns(HolesLeftWarning, match=name):
        assert_frame_equal(Imputer(steps=5).fit_transform(frame), frame)


@pytest.mark.parametrize("name", ["boolean", "str", "category of numbers", "Int8", "object bools"])
def test_a_batch_of_only_holes_is_filled_as_in_the_whole(name, tmp_path):
    frame = beside_numbers(name, FILLED[name])
    imputer = Imputer(steps=5).fit(frame)
    expected = imputer.transform(frame)[HOLES]
    assert_frame_equal(pickle.loads(pickle.dumps(imputer)).transform(frame[HOLES]), expected)

    # A file holds only the categories' spellings.
    imputer.save(tmp_path / "model")
    if name != "object bools":
        assert_frame_equal(Imputer.load(tmp_path / "model").transform(frame[HOLES]), expected)


def test_categories_that_differ_in_case_stay_apart():
    frame = pd.DataFrame({"grade": ["a", "A"] * 30, "score": [1.0, 9.0] * 30})
    new = pd.DataFrame({"grade": ["A", "a"], "score": np.nan})
    assert Imputer(steps=100).fit(frame).transform(new)["score"].tolist() == [9, 1]


@pytest.mark.parametrize("dtype", ["Int64", "UInt64", object])
@pytest.mark.parametrize(("name", "count"), [("code", 1), ("code", 3), ("store_id", 25)])
def test_codes_beyond_a_double_stay_exact(dtype, name, count, tmp_path):
    codes = pd.Series([2**60 + 1 + int(i) % count for i in range(200)], dtype=dtype)
    frame = pd.DataFrame({"x": np.arange(200) % 7, name: codes.mask(codes.index == 2)})
    imputer = Imputer("mean").fit(frame)
    imputer.save(tmp_path / "model")

    assert imputer.transform(frame)[name][2] == codes[0]
    if dtype is not object:
        assert Imputer.load(tmp_path / "model").transform(frame[2:3])[name][2] == codes[0]


def test_amounts_beyond_a_double_are_numbers():
    frame = beside_numbers("n", FILLED["beyond a double"])
    few = frame[:5]
    for imputer in [Imputer("mean").fit(frame), Imputer("mean", number="n").fit(few)]:
        assert imputer.explain(few)[-1].type == "integer"
        assert 2**60 < imputer.transform(few)["n"].iloc[3] < frame["n"].max()


@pytest.mark.parametrize("kind", [int, Decimal])
def test_objects_are_filled_with_their_like(kind):
    frame = beside_numbers("n", pd.Series([kind(int(i)) for i in ROWS], dtype=object))
    assert {type(cell) for cell in Imputer("mean").fit_transform(frame)["n"]} == {kind}


@pytest.mark.parametrize("dtype", ["Int8", "int8"])
@pytest.mark.parametrize("category", [None, "n"])
def test_a_narrow_column_is_widened_for_its_fill(dtype, category):
    frame = pd.DataFrame({"n": [1000, 1000, 1000, 7]})
    imputer = Imputer("mean", na=[-1], category=category).fit(frame)
    assert imputer.transform(pd.DataFrame({"n": [7, -1]}, dtype=dtype))["n"].tolist() == [7, 1000]


@pytest.mark.parametrize("marker", [-999.9, np.inf])
@pytest.mark.parametrize("dtype", ["float16", "float32", "Float32", "Sparse[float32]"])
def test_a_marker_is_found_among_narrow_floats(marker, dtype):
    values = np.array([[1], [2], [3], [marker]], dtype=np.float32)
    imputer = Imputer("mean", na=[marker])
    assert imputer.fit_transform(values)[3, 0] == 2
    assert imputer.transform(pd.DataFrame(values).astype(dtype))[0][3] == 2


def test_a_loaded_model_takes_parameters_for_columns(penguins, tmp_path):
    Imputer("mean").fit(penguins).save(tmp_path / "model")
    penguins.loc[0, "body_mass_g"] = -999
    imputer = Imputer.load(
        tmp_path / "model",
        na=[-999],
        keep={"sex": [None]},
        ignore=["bill_depth_mm"],
        bounds={"bill_length_mm": (None, 35)},
    )
    filled = imputer.transform(penguins)

    assert 4000 < filled.loc[0, "body_mass_g"] < 4400
    assert_frame_equal(filled[["sex", "bill_depth_mm"]], penguins[["sex", "bill_depth_mm"]])
    assert filled.loc[3, "bill_length_mm"] == 35


def test_new_data_is_matched_by_name(penguins):
    imputer = Imputer(steps=5).fit(penguins)
    expected = imputer.transform(penguins)

    assert_frame_equal(imputer.transform(penguins.iloc[:, ::-1]), expected.iloc[:, ::-1])
    assert_frame_equal(imputer.transform(penguins.assign(more=1)), expected.assign(more=1))
    row = pd.DataFrame([penguins.loc[3].to_dict()], index=[3])  # whose sex is a float
    assert_series_equal(imputer.transform(row).loc[3], expected.loc[3])

    unseen = imputer.transform(penguins.assign(island="Atlantis"))
    assert (unseen["island"] == "Atlantis").all()
    assert not unseen.isna().any(axis=None)


def test_wrong_data_is_refused(penguins):
    imputer = Imputer("mean").fit(penguins)
    for message, frame in {
        "'island', which is not here.*parameter `ignore`$": penguins.drop(columns="island"),
        "'year' held numbers": penguins.assign(year="late"),
        "'island' held categories": penguins.assign(island=1.5),
        "'body_mass_g' held numbers": penguins.assign(body_mass_g=pd.Timestamp("2020")),
        "finite": penguins.assign(year=np.inf),
        "no data": penguins[:0],
    }.items():
        with pytest.raises(ValueError, match=message):
            imputer.transform(frame)


def test_numbered_columns_must_keep_their_order():
    frame = pd.DataFrame(np.eye(3))
    with pytest.raises(ValueError, match="in their order"):
        Imputer("mean").fit(frame).transform(frame[[2, 1, 0]])


def test_numbers_as_text_are_refused_unless_they_are_few(penguins):
    with pytest.raises(ValueError, match="'body_mass_g' holds numbers as text"):
        Imputer("mean").fit(penguins.astype({"body_mass_g": "string"}))
    coded = penguins.astype({"year": "string"})
    assert Imputer("mean").fit(coded).explain(coded)[-1].type == "category"


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"method": "magic"}, "no method called 'magic'"),
        ({"effort": "most"}, "fast, normal, best"),
        ({"steps": 1.5}, "steps cannot be 1.5"),
        ({"threads": -1}, "threads"),
        ({"ignore": ["beak"]}, "no column 'beak'"),
        ({"ignore": "year", "number": "year"}, "two types"),
        ({"number": ["sex"]}, "does not hold numbers"),
        ({"bounds": {"year": (3, 2)}}, "wrong way round"),
    ],
)
def test_bad_parameters_are_refused(penguins, parameters, message):
    with pytest.raises(ValueError, match=message):
        Imputer(**parameters).fit(penguins)


def test_parameters_describe_columns(penguins):
    penguins.loc[[0, 1], "body_mass_g"] = -999
    with pytest.raises(ValueError, match=r"-999 looks like a code.*parameter `na`"):
        Imputer("mean").fit(penguins)

    imputer = Imputer(
        "mean",
        na=[-999],
        keep={"sex": [None]},
        ignore=["bill_depth_mm"],
        category=["flipper_length_mm"],
        bounds={"bill_length_mm": (None, 35)},
    )
    filled = imputer.fit_transform(penguins)

    assert 4000 < filled.loc[0, "body_mass_g"] < 4400
    assert_frame_equal(filled[["sex", "bill_depth_mm"]], penguins[["sex", "bill_depth_mm"]])
    assert filled.loc[3, "flipper_length_mm"] == penguins["flipper_length_mm"].mode()[0]
    assert filled.loc[3, "bill_length_mm"] == 35


def test_explain_gives_the_expected_errors(penguins):
    report = {row.column: row for row in Imputer(effort="fast").fit(penguins).explain(penguins)}
    assert report["sex"][:4] == ("sex", "category", 11, 11)
    assert 0 < report["body_mass_g"].expected_error < report["body_mass_g"].baseline_error


def test_arrays_keep_their_type_and_shape():
    images = np.random.default_rng(0).integers(0, 255, (20, 3, 6, 6), dtype=np.uint8)
    images[0, 1, 2, 3] = 255
    filled = Imputer("mean", na=[255]).fit_transform(images)
    assert filled.dtype == np.uint8
    assert filled[0, 1, 2, 3] == round(images[1:, 1, 2, 3].mean())
    assert (filled != images).sum() == 1

    masked = np.ma.masked_equal([[1], [3], [0], [3], [3]], 0)
    assert Imputer("mean").fit_transform(masked)[2, 0] == 3


def test_many_rows_are_filled_in_blocks():
    values = np.arange(600_000.0).reshape(-1, 2)
    values[::3, 1] = np.nan
    imputer = Imputer("mean").fit(np.array([[0, 4.0], [9, 6], [1, 5]]))
    np.testing.assert_array_equal(imputer.transform(values), np.nan_to_num(values, nan=5))
