"""The same clustering gives the same answer, whatever carries it."""

import copy
import pickle
import random

import numpy as np
import pandas as pd
import pytest

import partlat
from partlat import InputError, Lattice, Partition


@pytest.mark.parametrize("carrier", [pd.Series, pd.Series.to_dict, Partition, pd.Series.to_frame])
def test_row_numbers_are_ids_against_any_carrier_of_the_same(carrier):
    series = pd.Series([0, 0, 1, 2])
    shuffled = series.iloc[[2, 0, 3, 1]]
    other = carrier(shuffled)
    assert partlat.score(series, other) == partlat.score(other, series) == 0
    assert not partlat.pairwise([other, series, shuffled]).any()
    assert not partlat.pairwise([series, [5, 5, 6, 7], other]).any()
    with pytest.raises(InputError, match="clustering 2"):
        partlat.pairwise([series, other, [0, 1]])


def test_row_numbers_are_positions_against_other_ids():
    series = pd.Series([0, 0, 1, 2])
    assert partlat.score(series, {4: 0, 1: 0, 2: 1, 3: 2}) == partlat.score(series, "ab|c|d") == 0


def test_a_series_leaves_its_operators_to_a_partition():
    series, a = pd.Series([0, 0, 1, 1]), Partition("a|bcd")
    assert (series & a, series | a) == (Partition("a|b|cd"), Partition("abcd"))
    assert (series <= Partition("abcd")) is True


def test_a_table_is_read_only():
    table = partlat.compare("a|bcd", "ac|b|d").table
    assert table.row_sizes.tolist() == [1, 3]
    for one in (table, copy.deepcopy(table), pickle.loads(pickle.dumps(table, protocol=4))):
        for name in ("rows", "columns", "counts", "row_sizes", "column_sizes", "parts"):
            with pytest.raises(ValueError, match="read-only"):
                getattr(one, name)[0] = 9


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState, random.Random])
def test_a_generator_as_the_seed(make):
    lattice, generator = Lattice(20), make(0)
    first = lattice.sample(2, seed=generator)
    assert first == lattice.sample(2, seed=make(0)) != lattice.sample(2, seed=generator)
