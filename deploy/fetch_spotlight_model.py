"""Download a model of DBpedia Spotlight, and unpack it as FOLDER/LANGUAGE.

That folder appears only when the model is whole, since Spotlight's image trusts any that exists.
"""

import argparse
import gzip
import shutil
import sys
import tarfile
import zlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

MODELS = "https://databus.dbpedia.org/dbpedia/spotlight/spotlight-model/2022.03.01"


def fetch(url: str, target: Path) -> None:
    draft = target.with_name(f".{target.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        with urlopen(url, timeout=120) as response, gzip.open(response) as stream:
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                archive.extractall(draft, filter="data")
            stream.read()  # The checksum comes last.
        marker = next(draft.rglob("model.properties"), None)
        if marker is None:
            raise tarfile.TarError("the archive has no model.properties")
        marker.parent.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", help="of the .tar.gz, if not DBpedia's own")
    arguments = parser.parse_args()
    target = arguments.folder / arguments.language
    if not (target / "model.properties").exists():
        url = arguments.url or f"{MODELS}/spotlight-model_lang={arguments.language}.tar.gz"
        print(f"Fetching {url}", flush=True)
        try:
            fetch(url, target)
        except (OSError, EOFError, HTTPException, tarfile.TarError, zlib.error) as error:
            sys.exit(f"error: {error}. Try again, or set SPOTLIGHT_MODEL_URL to another copy.")
    print(f"The model is in {target}")


if __name__ == "__main__":
    main()
