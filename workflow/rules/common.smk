import sys
from pathlib import Path

_checkout = Path(workflow.basedir) / "workflow"
if (_checkout / "viscon").is_dir():
    sys.path.insert(0, str(_checkout))

from viscon.core.locations import home
from viscon.plan.resources import needs
from viscon.plan.session import conda_env, planning
from viscon.plan.steps import RUN_STEP, step
from viscon.plan.study import SHARED, Study

with planning():
    study = Study(config, on_cluster=False)

if workflow.deployment_settings.conda_prefix is None:
    workflow.deployment_settings.conda_prefix = home() / "envs"
