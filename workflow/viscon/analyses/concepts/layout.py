import polars as pl

from viscon.report.names import language_name
from viscon.report.tables import Grid
from viscon.report.wording import INTERVALS, Row, brief, number, points


def phrases(table: pl.DataFrame) -> list[Grid]:
    """For each property, its phrases by language. A study of one language shows it once."""
    grids = []
    for (name,), rows in table.partition_by("property", as_dict=True).items():
        languages = rows["language"].unique(maintain_order=True).to_list()
        languages = languages[1:] if len(languages) == 2 else languages
        body = []
        for phrase in rows.filter(pl.col("language").is_in(languages)).partition_by("phrase"):
            first = phrase.row(0, named=True)
            remarks = ["holds in every language"] * bool(first["every_language"])
            remarks += ["itself has the property"] * bool(first["is_hit"])
            remarks += [f"like {first['synonyms'].replace(' | ', ', ')}"] * bool(first["synonyms"])
            body.append([first["phrase"], *map(_effect, phrase.rows(named=True)), "; ".join(remarks)])
        grids.append(Grid(["Phrase", *map(language_name, languages), "Remarks"], body, title=name, labels=1))
    return grids


def _effect(row: Row) -> str:
    return (
        f"{number(row['effect'], 3)}{'*' * row['confirmed']} ({row['folds_chosen']})"
        if row["effect"] is not None
        else brief(row["note"])
    )


def accuracies(table: pl.DataFrame) -> list[Grid]:
    sizes = table["n_phrases"].unique(maintain_order=True)
    body = []
    for cell in table.partition_by("language", "property"):
        rows = cell.rows(named=True)
        svm = number(rows[0]["encoder_accuracy"], 1)
        body.append([language_name(rows[0]["language"]), rows[0]["property"], *map(_accuracy, rows), svm])
    classifier = " ".join(["Classifier", *(f"({name})" for name in table["encoder"].drop_nulls().unique())])
    return [Grid(["Language", "Property", *(f"{size} phrases" for size in sizes), classifier], body, [INTERVALS])]


def _accuracy(row: Row) -> str:
    kept = "" if row["share_kept"] is None else f", keeps {row['share_kept']:.0%}"
    return points(row, "accuracy") + kept or brief(row["note"])
