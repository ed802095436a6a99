from snakemake.utils import min_version

min_version("9.27")

# A study with its own corpora must not inherit the demo's name or pictures.
if "corpora" not in config:

    configfile: os.path.join(workflow.basedir, "config", "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/demo.smk"
include: "workflow/rules/parse.smk"
include: "workflow/rules/annotate.smk"
include: "workflow/rules/vision.smk"
include: "workflow/rules/classify.smk"
include: "workflow/rules/groups.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/changes.smk"
include: "workflow/rules/validation.smk"
include: "workflow/rules/inference.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/run.smk"


rule all:
    default_target: True
    input:
        "results/report.html",
        page.targets,
    localrule: True
