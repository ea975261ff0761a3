"""Remakes the glossaries and the profiles of languages."""

import argparse
from pathlib import Path

from recipe.languages.profiles import write_profiles
from recipe.languages.translation import GlossaryMaker
from recipe.sources import CACHE
from topicwalk.language_codes import TRANSLATED
from topicwalk.languages import profiles, tables
from topicwalk.pack import vectors
from topicwalk.pack.npz import save_columns
from topicwalk.pack.starter import TABLES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe.languages", description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="for the model's vectors")
    parser.add_argument("--output", type=Path, default=tables.FOLDER)
    parser.add_argument("--only", nargs="+", choices=TRANSLATED, help="just these glossaries")
    given = parser.parse_args()
    given.output.mkdir(parents=True, exist_ok=True)
    maker = GlossaryMaker(vectors.VectorTable.load(TABLES / vectors.FILE), given.cache)
    save_columns(given.output / tables.ENGLISH_FILE, {"words": maker.english}, tight=True)
    for language in given.only or TRANSLATED:
        table = maker.table(language, maker.neighbours(language))
        table.save(given.output / tables.glossary_file(language).name)
        print(f"{language}: {len(table.words):,} words", flush=True)
    if not given.only:
        write_profiles(given.output / profiles.FILE)


if __name__ == "__main__":
    main()
