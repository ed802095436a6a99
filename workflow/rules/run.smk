from viscon.plan import handlers
from viscon.plan.preflight import check_sources

_parser_envs = [parsing.step_for(code).env for code in corpora.languages if parsing.has_model(code)]
_env_files = [*map(conda_env, ["tables", "annotate", "analysis", *_parser_envs]), torch_env]
study_envs = {Path(file).stem: file for file in _env_files}


rule fetch_env:
    output:
        temp(f"{SHARED}/envs/{{env}}"),
    log:
        "logs/shared/fetch_env/{env}.log",
    localrule: True
    conda:
        lambda w: study_envs[w.env]
    resources:
        **needs(mem_mb=0),
    shell:
        "python --version >{output:q} 2>{log:q}"


rule fetch:
    """Download all data and models, and build all envs. After it, no job needs the network."""
    input:
        lambda w: [*vision.fetched, *parsing.fetched, *corpora.fetched],
        expand(f"{SHARED}/envs/{{env}}", env=study_envs),


rule publish:
    input:
        source=f"{study.dir}/{{name}}",
    output:
        out="results/{name}",
    log:
        f"{study.logs}/publish/{{name}}.log",
    wildcard_constraints:
        name="(?!studies/|shared/).+",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=0),
    params:
        **step("viscon.analysis.publish:copy"),
    shell:
        RUN_STEP


onstart:
    handlers.announce(study)
    with planning():
        check_sources(corpora, handlers.planned_outputs(workflow))
    if cluster:
        handlers.stop_on_cancellation(workflow)


onsuccess:
    handlers.count_spared(workflow)
    handlers.record_provenance(workflow, study, vision.indexes)


onerror:
    handlers.record_provenance(workflow, study, vision.indexes)
    handlers.repeat_user_errors(workflow)
