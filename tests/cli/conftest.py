import io
import sys

import pytest

from viscon.cli.main import main


@pytest.fixture
def viscon(tmp_path, monkeypatch, capsys):
    def call(*arguments, folder=tmp_path, given=b""):
        monkeypatch.chdir(folder)
        monkeypatch.setattr(sys, "argv", ["viscon", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        try:
            main()
            status = 0
        except SystemExit as ending:
            status = ending.code
        return status, "".join(capsys.readouterr())

    return call
