import runpy
from pathlib import Path

# In a checkout the package is below the Snakefile; in an installed wheel it is above.
_launchers = [Path(workflow.basedir, "workflow/viscon/launch.py"), Path(workflow.basedir, "../launch.py")]
runpy.run_path(str(next(path for path in _launchers if path.is_file())))

from viscon.core.locations import home
from viscon.plan.activation import activate_directly
from viscon.plan.dag import decide_by_records
from viscon.plan.resources import Requests, cluster_of
from viscon.plan.session import conda_env, planning
from viscon.plan.steps import RUN_STEP, named, step
from viscon.plan.study import CACHE, SHARED, TAKEN_OVER, Study

decide_by_records()
activate_directly()
cluster = cluster_of(workflow.resource_settings.default_resources)
with planning():
    study = Study(config, cluster)
needs = Requests(cluster, local_gpu=study.has_gpu).needs

if workflow.deployment_settings.conda_prefix is None:
    workflow.deployment_settings.conda_prefix = home() / "envs"


wildcard_constraints:
    language="[A-Za-z0-9_-]+",
    property="[A-Za-z0-9_-]+",
    encoder="[A-Za-z0-9_-]+",
    origin="original|translated",
    shard="[0-9]+",


def reported(name, suffix, category):
    return report(f"{study.dir}/{name}.{suffix}", caption=f"../report/{name}.rst", category=category)


def table_files(number):
    layouts = {suffix: f"{study.dir}/table{number}.{suffix}" for suffix in ("md", "tex")}
    return {"csv": reported(f"table{number}", "csv", "Tables"), **layouts}


def figure_files(name):
    return {"pdf": f"{study.dir}/{name}.pdf", "png": reported(name, "png", "Figures")}


def encoder_weights(wildcards):
    with planning():
        return vision.weights(vision.encoder(wildcards.encoder_key).name)


def cell_of(wildcards):
    return Cell(wildcards.encoder, wildcards.language, wildcards.property)


def refit_needs(refits, images=None):
    return needs(
        mem_mb=lambda w: inference.mem_mb(w.property),
        minutes=lambda w: inference.minutes(w.property, refits, images),
    )
