"""What happens at the start and the end of a run. The one module that looks into Snakemake's own objects."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from viscon.core.step import ERROR_MARK
from viscon.plan.provenance import record_run
from viscon.plan.study import Study


def planned_outputs(workflow: Any) -> set[str]:
    return {str(path) for job in workflow.dag.needrun_jobs() for path in job.output}


def announce(study: Study) -> None:
    print(f"viscon: study '{study.name}' on {', '.join(study.about['corpora'])} ({study.device}).", file=sys.stderr)
    if study.about["synthetic"]:
        print(
            "viscon: the data are synthetic. The results test the workflow and say nothing of language.",
            file=sys.stderr,
        )


def count_spared(workflow: Any) -> None:
    if spared := len(workflow.dag.spared):
        print(
            f"viscon: {spared} of the planned jobs were not needed, as their inputs came out as before.",
            file=sys.stderr,
        )


def stop_on_cancellation(workflow: Any) -> None:
    """Let `scancel` end the run. Snakemake would submit the job again, as it does one that ran out of memory."""
    executor = workflow.scheduler._executor
    report = executor.report_job_error  # only here is the state of a group's job to be had

    def report_and_stop(job_info: Any, msg: str | None = None, **details: Any) -> None:
        if "'CANCELLED'" in (msg or ""):
            for rule in workflow.rules:
                rule.restart_times = 0
            print(
                f"{ERROR_MARK}SLURM job {job_info.external_jobid} was cancelled, so the run ends once the other "
                "running jobs have. Give the same command to go on.",
                file=sys.stderr,
            )
        report(job_info, msg=msg, **details)

    executor.report_job_error = report_and_stop


def repeat_user_errors(workflow: Any) -> None:
    """End the console's output with the failed jobs' messages, which on a cluster it has not shown at all."""
    failed = [job for entry in workflow.scheduler.failed for job in (entry.jobs if entry.is_group() else [entry])]
    logs = [Path(log) for job in failed for log in job.log]
    texts = [log.read_text(encoding="utf-8", errors="replace") for log in logs if log.is_file()]
    for message in dict.fromkeys(text.partition(ERROR_MARK)[2].strip() for text in texts if ERROR_MARK in text):
        print(f"\n{ERROR_MARK}{message}\n", file=sys.stderr)


def record_provenance(workflow: Any, study: Study, indexes: Iterable[str]) -> None:
    """A picture index holds each picture's digest, so its checksum stands for the pictures."""
    jobs = list(workflow.dag.jobs)
    produced = {str(path) for job in jobs for path in job.output}
    read = {str(path) for job in jobs for path in job.input}
    fetched = {str(path) for job in jobs if job.rule.name.startswith("fetch_") for path in job.output}
    sources = [Path(path) for path in (read - produced) | (read & (fetched | set(indexes)))]
    models = [
        file for folder in sources if folder.is_dir() and not _holds_pictures(folder) for file in folder.rglob("*")
    ]
    outputs = [Path(path) for job in set(workflow.dag.finished_jobs) - workflow.dag.spared for path in job.output]
    try:
        record_run(study, outputs, sources + models, _env_prefixes(workflow, jobs))
    except OSError as error:
        print(f"{ERROR_MARK}provenance.json cannot be written ({error.strerror}). Make room.", file=sys.stderr)


def _holds_pictures(folder: Path) -> bool:
    return any(file.suffix.lower() in (".jpg", ".png") for file in folder.rglob("*"))


def _env_prefixes(workflow: Any, jobs: list[Any]) -> dict[str, Path]:
    if not workflow.deployment_settings.deployment_method:
        return {}
    envs = {job.conda_env for job in jobs if job.conda_env_spec}
    return {Path(env.file.get_filename()).stem: Path(env.address) for env in envs}
