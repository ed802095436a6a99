"""The stopping rules alone. A test whose ideal p-value is q sees each shuffled labelling do as well with chance q."""

from itertools import chain, repeat

import numpy as np
import pytest

from viscon.statistics.sequential import Tally, adjusted, first_round, settled


def stream(random, q):
    while True:
        yield from (random.random(100) < q).tolist()


def study(random, ideal):
    first = {cell: first_round(stream(random, q)) for cell, q in enumerate(ideal)}
    return settled(first, lambda cell, _: stream(random, ideal[cell]))


def test_where_a_first_round_stops():
    assert first_round(repeat(True)) == Tally(1, 10, 10)
    assert first_round(chain([False] * 30, repeat(True))) == Tally(0.25, 40, 10)
    assert first_round(repeat(False)) == Tally(0.01, 99, 0)
    assert first_round(chain([True], repeat(False))) == (pytest.approx(0.0104, abs=1e-4), 499, 1)
    assert first_round(repeat(False), cap=999) == Tally(0.001, 999, 0)
    assert first_round(chain([True] * 3, repeat(False)), cap=199) == Tally(0.02, 199, 3)


def test_p_values_of_nulls_are_uniform_also_in_the_far_tail():
    random = np.random.default_rng(0)
    # Ideal p-values on a fine grid, so that little noise is left. Those above 0.25 all but never end below 0.05.
    ideal = (np.arange(10_000) + 0.5) / 40_000
    tallies = [first_round(stream(random, q)) for q in ideal]
    beside_many = dict.fromkeys(range(1, 100), Tally(1, 10, 10))
    for at in (at for at, tally in enumerate(tallies) if not tally.n_as_good):
        tallies[at] = settled({0: tallies[at], **beside_many}, lambda *_, q=ideal[at]: stream(random, q))[0]
    p = np.array([tally.p_value for tally in tallies])
    for level in (0.002, 0.01, 0.015, 0.03, 0.05):
        assert (p <= level).sum() / 40_000 == pytest.approx(level, abs=2.5 * np.sqrt(level / 40_000))


def test_few_studies_of_36_nulls_report_a_finding():
    random = np.random.default_rng(1)
    found = np.mean([min(adjusted(study(random, random.random(36))).values()) < 0.05 for _ in range(1000)])
    print(f"\n{found:.1%} of 1,000 studies of 36 nulls have a finding")
    assert 0.02 < found < 0.065


@pytest.mark.parametrize(("effects", "permutations"), [(1, 899), (3, 299), (18, 99)])
def test_clear_effects_are_permuted_only_until_they_are_significant(effects, permutations):
    tests = study(np.random.default_rng(2), [0] * effects + [0.5] * (36 - effects))
    assert [cell for cell, p in adjusted(tests).items() if p < 0.05] == list(range(effects))
    assert permutations <= tests[0].n_permutations <= permutations + 100 * (effects < 18)
