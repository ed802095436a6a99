# Applies to every run, under profiles/slurm too: keep resources and the executor out of it.
software-deployment-method: [conda]
# Below this size an input that was only touched reruns nothing.
max-checksum-file-size: 1GB
rerun-incomplete: true
scheduler: greedy
