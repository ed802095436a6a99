from viscon.plan.models import stored_model
from viscon.plan.parsing import ParsingPlan

with planning():
    parsing = ParsingPlan(study, corpora)


rule fetch_stanza_model:
    output:
        link=directory(parsing.stanza_folder),
    log:
        "logs/shared/fetch_stanza_model/{language}-{package}.log",
    wildcard_constraints:
        package="[^/]+",
    localrule: True
    conda:
        conda_env("stanza")
    threads: 1
    resources:
        **needs(minutes=30),
    params:
        **step(
            "viscon.annotate.parsers.stanza_models:fetch_model",
            lambda w: dict(w.items()),
            untracked=lambda w: {"stored": stored_model(parsing.stanza_folder.format(**w))},
            recipe=1,
        ),
    shell:
        RUN_STEP


rule parse_shard:
    input:
        unpack(lambda w: parsing.inputs(w.language)),
        captions=lambda w: corpora.corpus(w.corpus).captions(w.origin),
    output:
        out=parsing.SHARD,
    log:
        "logs/shared/parse_shard/{corpus}/{origin}/{language}/{model}/{shard}-of-{shards}.log",
    wildcard_constraints:
        corpus="[^/]+",
        model="[^/]+",
        shards=r"\d+",
    conda:
        lambda w: conda_env(parsing.step_for(w.language).env)
    threads: 4 if parsing.parser == "stanza" else 1
    resources:
        **needs(
            mem_mb=lambda w: parsing.memory_mb(w.corpus),
            minutes=lambda w: parsing.minutes(w.corpus),
            gpu=parsing.parser == "stanza",
        ),
    params:
        **step(
            parsing.function,
            lambda w: parsing.shard_settings(w.language, w.model, w.shard, w.shards),
            recipe=lambda w: parsing.recipe(w.language),
        ),
    shell:
        RUN_STEP
