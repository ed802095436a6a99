# Your site. Keep both pairs of quotes: Snakemake reads the inner text as a Python expression.
default-resources:
  slurm_account: "''" # empty: your default account
  slurm_partition: "''" # for jobs without a GPU; empty: the cluster's default
  gpu_partition: "'gpu'" # empty: ask for no GPUs, and compute on the CPU
  gpu_type: "''" # such as "'a100'", as `sinfo -o %G` names it; empty: any

executor: slurm
jobs: 50
local-cores: 2
latency-wait: 60
retries: 2 # each doubles the memory and the time

# With sacct, a job that is cancelled from outside is never noticed.
slurm-status-command: squeue

# Labelling one property of one corpus takes seconds, so several share a submission.
groups:
  annotate_corpus: annotate
group-components:
  annotate: 8
