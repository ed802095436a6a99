from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from viscon.io.cache import KEY, keep, kept_or_computed


def rows(keys):
    return pl.DataFrame({KEY: keys, "value": [key.upper() for key in keys]})


def computed(folder, keys, others=()):
    """The keys that had to be computed. The answer must be right in any case."""
    asked = []
    found = kept_or_computed(folder, keys, lambda missing: asked.extend(missing) or rows(missing), others=others)
    assert found.equals(rows(list(keys)))
    return "".join(asked)


def test_each_key_is_computed_once_and_each_job_adds_at_most_one_file(tmp_path):
    folder = tmp_path / "a [1]"
    assert [computed(folder, keys) for keys in ("abca", "cb", "dae")] == ["abc", "", "de"]
    assert len(list(folder.iterdir())) == 2
    assert keep(folder, rows(list("aff"))) == 1
    assert computed(folder, "fa") == ""


def test_other_folders_are_asked_after_its_own(tmp_path):
    computed(tmp_path / "own", "a")
    keep(tmp_path / "other", pl.DataFrame({KEY: ["a", "b"], "value": ["other", "B"]}))
    assert computed(tmp_path / "own", "abc", [tmp_path / "other"]) == "c"
    assert computed(tmp_path / "own", "abc") == "b"


def test_a_key_that_was_left_out_is_asked_for_again(tmp_path):
    assert kept_or_computed(tmp_path, "ab", lambda missing: rows(["b"]))["value"].to_list() == [None, "B"]
    assert computed(tmp_path, "ab") == "a"


@pytest.mark.parametrize("damage", ["cut", "flipped"])
def test_a_damaged_file_is_made_again(tmp_path, damage):
    computed(tmp_path, "abc")
    (chunk,) = tmp_path.iterdir()
    whole = chunk.read_bytes()
    redone = []
    for at in range(0, len(whole), 11):
        chunk.write_bytes(whole[:at] + (b"" if damage == "cut" else bytes([whole[at] ^ 1]) + whole[at + 1 :]))
        redone.append(computed(tmp_path, "abc") == "abc")
        assert computed(tmp_path, "abc") == ""
    assert sum(redone) > 0.8 * len(redone)  # the rest struck the archive's dates and the like


def test_jobs_can_share_a_folder(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda start: computed(tmp_path, "abcdefghijk"[start : start + 4]), range(8)))
    assert computed(tmp_path, "abcdefghijk") == ""
