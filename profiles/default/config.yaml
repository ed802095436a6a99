# Applies to every run, under profiles/slurm too: keep resources and the executor out of it.
software-deployment-method: [conda]
rerun-incomplete: true
scheduler: greedy
