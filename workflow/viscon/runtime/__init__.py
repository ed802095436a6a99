"""Running a job: the step runner, errors and progress. No result depends on this package."""
