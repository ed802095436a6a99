from viscon.plan.models import stored_model
from viscon.plan.vision import VisionPlan

with planning():
    vision = VisionPlan(study, corpora)

torch_env = conda_env("cuda" if study.has_gpu else "torch")


rule fetch_hub_checkpoint:
    output:
        link=f"{vision.hub}/{{model}}.safetensors",
    log:
        "logs/shared/fetch_hub_checkpoint/{model}.log",
    wildcard_constraints:
        model="[^/]+",
    localrule: True
    conda:
        torch_env
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "viscon.vision.hub:fetch_file",
            lambda w: vision.hub_source(w.model),
            untracked=lambda w: {"stored": stored_model(f"{vision.hub}/{w.model}.safetensors")},
            recipe=1,
        ),
    shell:
        RUN_STEP


rule fetch_hub_model:
    output:
        link=directory(f"{vision.hub}/{{model}}"),
    log:
        "logs/shared/fetch_hub_model/{model}.log",
    wildcard_constraints:
        model="[^/.]+",
    localrule: True
    conda:
        torch_env
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "viscon.vision.hub:fetch_model",
            lambda w: vision.hub_source(w.model),
            untracked=lambda w: {"stored": stored_model(f"{vision.hub}/{w.model}")},
            recipe=1,
        ),
    shell:
        RUN_STEP


rule read_picture_shard:
    input:
        after_fetch=lambda w: vision.sources[w.source].inputs,
        after_takeover=TAKEN_OVER,
    output:
        out=f"{SHARED}/pictures/{{source}}/shards/{{shard}}.parquet",
    log:
        "logs/shared/read_picture_shard/{source}/{shard}.log",
    wildcard_constraints:
        source="[^/]+",
    conda:
        conda_env("tables")
    threads: 2
    resources:
        **needs(mem_mb=2000, minutes=lambda w: vision.shard_size(w.source) / 2000),
    params:
        **step(
            "viscon.vision.index:index_shard",
            lambda w: vision.listing(w.source)
            | {"shard": int(w.shard), "cache": CACHE, "state": vision.sources[w.source].state},
        ),
    shell:
        RUN_STEP


rule read_picture_index:
    input:
        shards=lambda w: vision.shard_indexes(w.source),
    output:
        out=f"{SHARED}/pictures/{{source}}/index.parquet",
    log:
        "logs/shared/read_picture_index/{source}.log",
    wildcard_constraints:
        source="[^/]+",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.vision.index:gather_index"),
    shell:
        RUN_STEP


# Without an output it always runs.
rule rescan:
    """Read every picture again, so that the next run notices even a change that left sizes and times alone."""
    input:
        after_fetch=[file for source in corpora.pictures for file in source.inputs],
    log:
        f"{study.logs}/rescan.log",
    conda:
        conda_env("tables")
    threads: 8
    resources:
        **needs(mem_mb=4000, minutes=sum(source.size for source in corpora.pictures) / 4000),
    params:
        **step("viscon.vision.rescan:rescan", {"sources": vision.rescanned(), "cache": CACHE}),
    shell:
        RUN_STEP


rule read_missing_pictures:
    input:
        captions=vision.captions(),
        indexes=vision.indexes,
    output:
        out=f"{study.dir}/pictures/dropped.parquet",
    log:
        f"{study.logs}/read_missing_pictures.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=2000),
    params:
        **step("viscon.vision.coverage:check_pictures", {"limits": vision.limits()}),
    shell:
        RUN_STEP


rule embed_shard:
    input:
        index_file=f"{SHARED}/pictures/{{source}}/shards/{{shard}}.parquet",
        weights=encoder_weights,
        unwatched_checked=vision.dropped,
    output:
        features=f"{SHARED}/features/{{encoder_key}}/{{source}}/{{shard}}.npy",
        ids=f"{SHARED}/features/{{encoder_key}}/{{source}}/{{shard}}.parquet",
    log:
        "logs/shared/embed_shard/{encoder_key}/{source}/{shard}.log",
    wildcard_constraints:
        encoder_key="[^/]+",
        source="[^/]+",
    conda:
        torch_env
    threads: 8
    resources:
        **needs(
            mem_mb=8000 if study.has_gpu else 4000,
            minutes=lambda w: vision.shard_size(w.source) / (5000 if study.has_gpu else 500),
            gpu=True,
        ),
    params:
        **step(
            "viscon.vision.vectors:embed_shard",
            lambda w: vision.embedding(w.encoder_key),
            untracked={"device": study.device},
            recipe=lambda w: vision.recipe(w.encoder_key),
        ),
    shell:
        RUN_STEP
