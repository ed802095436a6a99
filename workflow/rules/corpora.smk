from viscon.plan.corpora import CorporaPlan
from viscon.plan.locate import content_digest

with planning():
    corpora = CorporaPlan(study)


rule fetch_file:
    output:
        link=f"{SHARED}/downloads/{{folder}}/{{file}}",
    log:
        "logs/shared/downloads/{folder}/{file}.log",
    wildcard_constraints:
        folder="[^/]+",
        file="[^/]+",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=200, minutes=600),
    params:
        **step(
            "viscon.corpora.fetch:fetch",
            lambda w: {"checksum": corpora.sources.by_folder(w.folder).checksum},
            untracked=lambda w: corpora.sources.by_folder(w.folder).arguments(),
        ),
    shell:
        RUN_STEP


rule fetch_absent:
    output:
        out=f"{SHARED}/absent/{{key}}",
    log:
        "logs/shared/absent/{key}.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=100, minutes=1),
    params:
        **step(
            "viscon.corpora.fetch:refuse",
            lambda w: {"message": corpora.sources.absent[f"{SHARED}/absent/{w.key}"]},
        ),
    shell:
        RUN_STEP


rule fetch_unpacked:
    input:
        archive=lambda w: corpora.sources.archive(w.key),
    output:
        folder=directory(f"{SHARED}/unpacked/{{key}}"),
    log:
        "logs/shared/unpacked/{key}.log",
    wildcard_constraints:
        key="[^/]+",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=120),
    params:
        **step(
            "viscon.corpora.unpack:unpack_pictures",
            lambda w: {"content": content_digest([corpora.sources.archive(w.key)])},
        ),
    shell:
        RUN_STEP


rule read_picture_names:
    input:
        after_folders=lambda w: corpora.picture_source(w.key).inputs,
    output:
        out=f"{SHARED}/picture_names/{{key}}.json",
    log:
        "logs/shared/picture_names/{key}.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=500, minutes=10),
    params:
        **step(
            "viscon.corpora.picture_names:list_names",
            lambda w: {"folders": corpora.picture_source(w.key).folders, "state": corpora.picture_source(w.key).state},
        ),
    shell:
        RUN_STEP


rule read_old_results:
    """Take the features and parses of the first release into the cache."""
    output:
        out=TAKEN_OVER,
    log:
        "logs/shared/read_old_results.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=30),
    params:
        **step("viscon.takeover.folder:take_over", {"cache": CACHE}, recipe=1),
    shell:
        RUN_STEP


rule read_corpus:
    input:
        sources=lambda w: corpora.corpus(w.key).sources,
        picture_names=lambda w: corpora.corpus(w.key).picture_names,
        after_takeover=TAKEN_OVER,
    output:
        original=f"{SHARED}/corpora/{{key}}/original.parquet",
        translated=f"{SHARED}/corpora/{{key}}/translated.parquet",
        dropped=f"{SHARED}/corpora/{{key}}/dropped.parquet",
    log:
        "logs/shared/corpora/{key}.log",
    wildcard_constraints:
        key="[^/]+",
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=lambda w: 500 + corpora.corpus(w.key).size / 400, minutes=10),
    params:
        **step(
            "viscon.corpora.read:read_corpus",
            lambda w: corpora.corpus(w.key).settings(),
            depends=lambda w: corpora.corpus(w.key).code,
        ),
    shell:
        RUN_STEP


rule read_objects:
    input:
        sources=lambda w: corpora.boxes(w.key).sources,
    output:
        out=f"{SHARED}/objects/{{key}}.parquet",
    log:
        "logs/shared/objects/{key}.log",
    wildcard_constraints:
        key="[^/]+",
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=1500, minutes=15),
    params:
        **step(
            "viscon.corpora.read:read_objects",
            lambda w: corpora.boxes(w.key).settings(),
            depends=lambda w: corpora.boxes(w.key).code,
        ),
    shell:
        RUN_STEP
