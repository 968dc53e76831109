"""The Imputer as scikit-learn uses it, and among threads, processes and signals."""

import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from fillnet import Imputer
from joblib import Parallel, delayed
from pandas.testing import assert_frame_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks([Imputer(steps=5)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_pipeline_under_cross_validation(penguins, jobs):
    encoder = make_column_transformer(
        (OneHotEncoder(), ["island", "sex"]), remainder=StandardScaler()
    )
    pipeline = make_pipeline(Imputer(steps=30), encoder, LogisticRegression())
    features = penguins.drop(columns="species")
    scores = cross_val_score(pipeline, features, penguins["species"], cv=3, n_jobs=jobs)
    assert scores.min() > 0.9


def test_set_output_never_mislabels(penguins):
    imputer = Imputer("mean").set_output(transform="pandas")
    assert imputer.fit_transform(np.eye(2)).columns.tolist() == ["x0", "x1"]
    assert_frame_equal(imputer.fit_transform(penguins), Imputer("mean").fit_transform(penguins))
    with pytest.raises(ValueError, match="in their order"):
        imputer.transform(penguins.iloc[:, ::-1])


def test_draws_say_what_they_lack(penguins):
    with pytest.warns(UserWarning, match="draws=2"):
        Imputer(steps=5).fit(penguins).sample(penguins, 2)
    with pytest.raises(ValueError, match="no random draws"):
        Imputer("mean").fit(penguins).sample(penguins, 2)
    numbers = penguins.select_dtypes("number").to_numpy()
    assert Imputer(steps=5, also_draws=True).fit(numbers).sample(numbers, 3).shape == (
        3,
        *numbers.shape,
    )


def test_threads_share_one_model_and_train_their_own(penguins):
    imputer = pickle.loads(pickle.dumps(Imputer(steps=20).fit(penguins)))
    parts = [penguins.mask(np.eye(344, 8, -k, dtype=bool)) for k in range(16)]
    in_threads = Parallel(4, backend="threading")

    shared = in_threads(delayed(imputer.transform)(part) for part in parts)
    trained = in_threads(delayed(Imputer(steps=20).fit_transform)(penguins) for _ in range(4))

    assert_frame_equal(pd.concat(shared), imputer.transform(pd.concat(parts)))
    for filled in trained:
        assert_frame_equal(filled, imputer.transform(penguins))


def test_a_forked_child_can_train():
    script = """
import os, signal, fillnet, numpy
train = lambda: fillnet.Imputer(steps=3, threads=2, device="cpu").fit(numpy.eye(8))
train()
if os.fork() == 0:
    signal.alarm(120)
    train()
    os._exit(0)
assert os.wait()[1] == 0
"""
    subprocess.run([sys.executable, "-Bc", script], check=True)


def test_another_thread_runs_and_interrupts_the_training(penguins):
    imputer = Imputer(steps=10**9)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        imputer.fit(penguins)
    signal.signal(signal.SIGINT, previous)
    assert not hasattr(imputer, "n_features_in_")
