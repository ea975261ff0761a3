"""Small input files, and what the reader makes of them."""

import io
import tarfile
import zipfile

from topicwalk.documents import ReadOptions, Source, read_documents


class Pipe(io.BytesIO):
    """Cannot seek, and gives a little at a time."""

    def seekable(self):
        return False

    def read(self, size=-1):
        return super().read(min(size, 1000))


def source(name, data, kind=io.BytesIO):
    return Source(name, lambda: kind(data.encode() if isinstance(data, str) else data))


def rows_of(batches):
    """(id, text) for each document, or (id, "error: …")."""
    return [
        (batch.ids[i], f"error: {batch.errors[i]}" if i in batch.errors else batch.texts[i])
        for batch in batches
        for i in range(len(batch))
    ]


def read(name, data, **options):
    return rows_of(read_documents(source(name, data), ReadOptions(**options)))


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(files):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)

    return saved(write)


def seven_zipped(files, **settings):
    import py7zr

    def write(buffer):
        with py7zr.SevenZipFile(buffer, "w", **settings) as archive:
            for name, data in files.items():
                archive.writestr(data, name)

    return saved(write)


def tarred(files):
    def write(buffer):
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            for name, data in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))

    return saved(write)


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def parquet(columns, **settings):
    import pyarrow as pa
    import pyarrow.parquet as pq

    return saved(lambda buffer: pq.write_table(pa.table(columns), buffer, **settings))


def warc(*records):
    """Each record is its content, its type and its media type."""
    head = (
        "WARC/1.0\r\nWARC-Type: {}\r\nWARC-Target-URI: http://example.org/{}\r\n"
        "Content-Type: {}\r\nContent-Length: {}\r\n\r\n"
    ).format
    return b"".join(
        head(kind, number, media_type, len(content)).encode() + content + b"\r\n\r\n"
        for number, (content, kind, media_type) in enumerate(records, 1)
    )


def pdf(*pages):
    """Each page is a list of lines."""
    kids = " ".join(f"{4 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 12 Tf 14 TL 72 720 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()
