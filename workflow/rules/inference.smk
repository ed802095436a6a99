from viscon.plan.inference import InferencePlan

with planning():
    inference = InferencePlan(study, vision, cells, torch_env)

INFERENCE = study.config["inference"]


rule fit_permutations:
    input:
        after_cells=lambda w: inference.inputs(inference.cells("permutations", w.property)),
    output:
        out=inference.part("permutations"),
    log:
        f"{study.logs}/permutations/{{property}}.log",
    conda:
        torch_env
    threads: lambda w: inference.threads(w.property)
    resources:
        **refit_needs(INFERENCE.get("permutations", 500), INFERENCE["permutation_images"]),
    params:
        **step(
            "viscon.classify.inference.permutations:permute_cells",
            lambda w: inference.job("permutations", w.property, **inference.permutations),
        ),
    shell:
        RUN_STEP


rule fit_further_permutations:
    input:
        first_rounds=inference.parts("permutations"),
        after_cells=inference.inputs(cells.all),
    output:
        out=f"{study.dir}/inference/permutations.parquet",
    log:
        f"{study.logs}/permutations.log",
    conda:
        torch_env
    threads: lambda w: inference.threads(None)
    resources:
        **needs(
            mem_mb=lambda w: inference.mem_mb(None),
            minutes=lambda w: inference.minutes(None, 100, INFERENCE["permutation_images"]),
        ),
    params:
        **step(
            "viscon.classify.inference.permutations:settle_tests",
            lambda w: inference.job("permutations", None, **inference.permutations),
        ),
    shell:
        RUN_STEP


rule fit_resampling:
    input:
        after_cells=lambda w: inference.inputs(inference.cells("resampling", w.property)),
        shares=cells.shares("{property}"),
        indexes=vision.indexes,
        dropped=vision.dropped,
        groups=cells.groups,
    output:
        out=inference.part("resampling"),
    log:
        f"{study.logs}/resampling/{{property}}.log",
    conda:
        torch_env
    threads: lambda w: inference.threads(w.property)
    resources:
        **refit_needs(INFERENCE["draws"]),
    params:
        **step(
            "viscon.classify.inference.resampling:resample_cells",
            lambda w: inference.job(
                "resampling",
                w.property,
                cut=study.config["cut"],
                draws=INFERENCE["draws"],
                max_images=INFERENCE["max_images"],
            ),
        ),
    shell:
        RUN_STEP


rule fit_transfer:
    input:
        after_cells=lambda w: inference.inputs(inference.cells("transfer", w.property)),
    output:
        out=inference.part("transfer"),
    log:
        f"{study.logs}/transfer/{{property}}.log",
    conda:
        torch_env
    threads: lambda w: inference.threads(w.property)
    resources:
        **refit_needs(8),
    params:
        **step(
            "viscon.classify.inference.transfer:transfer_cells",
            lambda w: inference.job("transfer", w.property, max_images=INFERENCE["max_images"]),
        ),
    shell:
        RUN_STEP


rule fit_learning_curves:
    input:
        after_cells=lambda w: inference.inputs(inference.cells("learning_curves", w.property)),
    output:
        out=inference.part("learning_curves"),
    log:
        f"{study.logs}/learning_curves/{{property}}.log",
    conda:
        torch_env
    threads: lambda w: inference.threads(w.property)
    resources:
        **refit_needs(2),
    params:
        **step(
            "viscon.classify.inference.learning_curves:trace_curves",
            lambda w: inference.job("learning_curves", w.property, max_images=INFERENCE["max_images"]),
        ),
    shell:
        RUN_STEP


rule read_colours:
    input:
        index_file=f"{SHARED}/pictures/{{source}}/shards/{{shard}}.parquet",
    output:
        features=f"{SHARED}/colours/{{source}}/{{shard}}.npy",
        ids=f"{SHARED}/colours/{{source}}/{{shard}}.parquet",
    log:
        "logs/shared/read_colours/{source}/{shard}.log",
    wildcard_constraints:
        source="[^/]+",
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=lambda w: vision.shard_size(w.source) / 1000),
    params:
        **step("viscon.classify.inference.colour:measure_shard", {"cache": CACHE}),
    shell:
        RUN_STEP


rule fit_baselines:
    input:
        after_cells=lambda w: inference.inputs(inference.cells("baselines", w.property)),
        captions=cells.captions(),
        colours=inference.colours,
        objects=list(corpora.objects.values()),
    output:
        out=inference.part("baselines"),
    log:
        f"{study.logs}/baselines/{{property}}.log",
    conda:
        torch_env
    threads: lambda w: inference.threads(w.property)
    resources:
        **refit_needs(10),
    params:
        **step(
            "viscon.classify.inference.baselines:fit_baselines",
            lambda w: inference.job("baselines", w.property, max_images=INFERENCE["max_images"]),
        ),
    shell:
        RUN_STEP


# One thread, since its batches are small and more would change the last digits.
rule fit_mlp:
    input:
        after_cells=lambda w: inference.inputs([Cell(w.encoder, "mul", w.property)]),
    output:
        out=inference.part("mlp/{encoder}"),
    log:
        f"{study.logs}/mlp/{{encoder}}/{{property}}.log",
    conda:
        torch_env
    threads: 1
    resources:
        **needs(
            mem_mb=lambda w: 1000 + cells.size * vision.dimensions(w.encoder) * 16 / 1e6,
            minutes=lambda w: 5 + cells.images(Cell(w.encoder, "mul", w.property)) / 2000,
        ),
    params:
        **step(
            "viscon.classify.inference.networks:fit_networks",
            lambda w: {"cells": inference.files([Cell(w.encoder, "mul", w.property)]), "seed": study.seed},
        ),
    shell:
        RUN_STEP


rule table_significance:
    input:
        permutations=rules.fit_further_permutations.output.out,
        after_cells=cells.all_predictions(cells.all),
        after_groups=cells.groups,
    output:
        out=reported("significance", "csv", "Statistics"),
    log:
        f"{study.logs}/significance.log",
    localrule: True
    conda:
        conda_env("analysis")
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "viscon.classify.inference.significance:write_significance",
            {"cells": inference.files(cells.all), "about": study.about},
        ),
    shell:
        RUN_STEP


rule table_encoder_differences:
    input:
        after_cells=cells.all_predictions(cells.all),
        after_groups=cells.groups,
    output:
        out=reported("encoder_differences", "csv", "Statistics"),
    log:
        f"{study.logs}/encoder_differences.log",
    localrule: True
    conda:
        conda_env("analysis")
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "viscon.classify.inference.significance:write_differences",
            {"cells": inference.files(cells.all), "about": study.about},
        ),
    shell:
        RUN_STEP


for statistic in ("resampling", "baselines", "transfer", "learning_curves", "mlp"):

    rule:
        name:
            f"table_{statistic}"
        input:
            parts=inference.parts(statistic),
        output:
            out=reported(statistic, "csv", "Statistics"),
        log:
            f"{study.logs}/{statistic}.log",
        localrule: True
        conda:
            conda_env("tables")
        threads: 1
        resources:
            **needs(),
        params:
            **step("viscon.classify.inference.tables:join_parts", {"name": statistic, "about": study.about}),
        shell:
            RUN_STEP
