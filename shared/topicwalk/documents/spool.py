"""Batches kept in a temporary file, for work that reads its input twice, a pipe included."""

import tempfile
from collections.abc import Iterator
from typing import Self

from topicwalk import batch
from topicwalk.batch import Documents


class Spool:
    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile()
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, documents: Documents) -> Documents:
        data = batch.dumps(documents)
        self._file.writelines([len(data).to_bytes(8), data])
        return documents

    def __iter__(self) -> Iterator[Documents]:
        self._file.seek(0)
        while size := self._file.read(8):
            yield batch.loads(self._file.read(int.from_bytes(size)), Documents)
