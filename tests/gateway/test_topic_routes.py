"""How names are read, and topics files that are uploaded."""

import gzip
import io
import zipfile

import pytest

from topicwalk.client import JobError


def test_names_are_interpreted(gateway):
    status, answer = gateway.json("POST", "/v1/topics", {"topic": ["Law", "Other"]})
    found = {topic["name"]: topic["found"] for topic in answer["topics"]}
    assert (status, found) == (200, {"Law": ["category Law"], "Other": ["what fits nothing else"]})
    assert gateway.json("POST", "/v1/topics", {"topic": ["Chemestry"]})[0] == 422


@pytest.mark.parametrize("name", ["t.csv.gz", "../../t.CSV.gz"])
def test_a_file_becomes_the_option(gateway, name):
    sheet = gzip.compress(b"Tier 1;Tier 2\nSports;Golf\nLaw;\n")
    _, converted = gateway.json("POST", f"/v1/topics/file?filename={name}", sheet)
    _, row = gateway.json("POST", "/v1/classify", converted | {"text": "He sank a birdie putt."})
    assert (row["topics"][0]["name"], row["topics"][0]["parents"]) == ("Golf", ["Sports"])


def test_a_refusal_names_the_users_file_and_no_path(gateway):
    status, problem = gateway.json("POST", "/v1/topics/file?filename=mine.yaml", b"a: [")
    assert (status, problem["detail"].partition(":")[0]) == (422, "mine.yaml is not valid YAML")


def test_a_thesaurus_that_unpacks_past_the_limit_is_refused(gateway):
    line = f'<urn:a> <http://www.w3.org/2004/02/skos/core#note> "{"x" * 1000}" .\n'
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("large.nt", line * 20_000)
    status, problem = gateway.json("POST", "/v1/topics/file?filename=t.zip", packed.getvalue())
    assert status in (413, 422) and "16 MiB" in problem["detail"]
    assert "topics.zip" not in problem["detail"]


@pytest.mark.parametrize("options", [{}, {"adapt": True}, {"kind": "discover"}])
def test_a_failed_job_lists_the_columns_to_choose_from(gateway, tmp_path, options):
    (table := tmp_path / "t.csv").write_text(
        'title,"body, long"\nA violin,The jury heard the case\n'
    )
    with pytest.raises(JobError) as failed:
        gateway.client().wait(gateway.client().submit(table, **options))
    assert failed.value.job["choice"] == {
        "option": "text_field",
        "choices": ["title", "body, long"],
    }
