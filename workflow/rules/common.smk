import runpy
from pathlib import Path

# In a checkout the package is below the Snakefile; in an installed wheel it is above.
_launchers = [Path(workflow.basedir, "workflow/viscon/launch.py"), Path(workflow.basedir, "../launch.py")]
runpy.run_path(str(next(path for path in _launchers if path.is_file())))

from viscon.core.locations import home
from viscon.plan.resources import Requests, cluster_of
from viscon.plan.session import conda_env, planning
from viscon.plan.steps import RUN_STEP, step
from viscon.plan.study import SHARED, Study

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
