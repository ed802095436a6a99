import re

from workflows import ROOT, run_workflow

SNAKEFILE = f"""
include: "{ROOT}/Snakefile"

import threading

rule many:
    input: expand("made/{{number}}", number=range(24))

rule one:
    output: "made/{{number}}"
    shell: "touch {{output}}"

onsuccess:
    print("timers:", sum(isinstance(thread, threading.Timer) for thread in threading.enumerate()))
"""


def test_timers_do_not_pile_up_and_a_limit_on_the_rate_of_jobs_still_lets_all_run(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    printed = run_workflow(tmp_path, "many", "--snakefile", "Snakefile", "--max-jobs-per-timespan", "8/2s")
    assert "Job rate limit reached" in printed and len(list((tmp_path / "made").iterdir())) == 24
    assert int(re.search(r"timers: (\d+)", printed)[1]) <= 1
