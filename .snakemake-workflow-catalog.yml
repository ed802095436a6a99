# How the Snakemake Workflow Catalog tells users to run this workflow.
usage:
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
