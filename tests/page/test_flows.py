"""The main flows, with the gateway's own workers and with Celery's through Redis."""

import re

import pytest
import yaml
from playwright.sync_api import expect

from support.corpora import write_themed
from support.lessons import write_tickets
from support.pages import MARKUP, TEXTS, choose_topics, classify, download, pick
from topicwalk import Client

pytestmark = pytest.mark.xdist_group("page")

SKOS = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<urn:arts> a s:Concept; s:prefLabel "Arts"@en .
<urn:jazz> a s:Concept; s:prefLabel "Jazz"@en; s:broader <urn:arts> .
<urn:law> a s:Concept; s:prefLabel "Law"@en .
"""


def test_a_job_waits_for_workers_and_is_cancelled(page, through_redis):
    page.goto(f"{through_redis.url}/#files")
    pick(page, "waiting.csv", TEXTS)
    expect(page.locator("#job-waiting")).to_contain_text("worker")
    page.get_by_role("button", name="Cancel job").click()
    expect(page.locator("#job-state")).to_have_text("Cancelled")
    expect(page.get_by_role("link", name="waiting.csv")).to_contain_text("Cancelled")


@pytest.fixture(scope="module", params=["local", "redis"])
def url(request, gateway, through_redis):
    if request.param == "local":
        yield gateway
    else:
        worker = through_redis.worker("all")
        yield through_redis.url
        worker.kill()


def test_discovering_and_using_the_topics(page, url, tmp_path):
    page.goto(f"{url}/#files")
    page.get_by_role("combobox", name="Task").select_option("discover")
    page.get_by_label("How many").fill("3")
    pick(page, "posts.jsonl", write_themed(tmp_path / "posts.jsonl", 60).read_text())
    expect(page.locator("#job-state")).to_have_text("Done")
    expect(page.locator("#corpus-chart .hint.value")).to_have_text(["20"] * 3)
    names = page.locator("#corpus-chart .name").all_text_contents()
    filename, lines = download(page, "Topics file")
    assert filename == "posts-topics.yaml"
    assert {topic["name"] for topic in yaml.safe_load("\n".join(lines))["topics"]} == set(names)
    stars = page.locator("#corpus-chart details", has=page.locator(".words", has_text="comet"))
    name = stars.locator(".name").text_content()

    page.get_by_role("button", name="Use these topics").click()
    expect(page.locator("#topic-set option:checked")).to_have_text("posts-topics.yaml")
    page.get_by_role("link", name="Text").click()
    classify(page, "Which eyepiece shows Saturn's rings?")
    expect(page.locator("#text-view:not([aria-busy]) .topic .name").first).to_have_text(name)


def test_correcting_rows_learning_and_seeing_the_change(page, url, tmp_path):
    odd = "".join(f'{{"id": "o{n}", "text": "{"vexmar " * n}guitar"}}\n' for n in range(1, 5))
    page.goto(f"{url}/#files")
    choose_topics(page, "starter", "Law, Music, Sports")
    pick(page, "desk.jsonl", write_tickets(tmp_path / "desk.jsonl", 18).read_text() + odd)
    page.get_by_text("Correct a few rows").click()
    for number in range(1, 5):
        page.get_by_label(f"The right topic of row o{number}").select_option("Sports")
    page.get_by_role("button", name="Learn", exact=True).click()

    expect(page.locator("#review-change")).to_contain_text(re.compile("changed [1-4] of these 22"))
    expect(page.locator("#review-rows li").first).to_contain_text("Sports was Music")
    expect(page.locator("#corpus-chart summary", has_text="Sports")).to_contain_text("+")
    expect(page.locator("#topic-set optgroup option")).to_have_text(["desk-1"])
    assert [model["examples"] for model in Client(url).models()] == [4]
    Client(url).delete_model("desk-1")


def test_a_taxonomy_file_serves_texts_and_mixed_languages(page, url):
    page.goto(url)
    page.get_by_role("combobox", name="Topics").select_option(label="From a file…")
    file = {"name": f"{MARKUP}.ttl", "mimeType": "", "buffer": b"no RDF"}
    page.set_input_files("#topics-file", file)
    expect(page.get_by_role("alert")).to_contain_text(f"{MARKUP}.ttl holds no SKOS")
    padding = f'<urn:law> s:definition "{"Courts and judges. " * 100}"@en .'
    more = "".join(padding.replace("urn:law", f"urn:{name}") for name in ("law", "arts", "law"))
    page.set_input_files("#topics-file", file | {"buffer": (SKOS + more).encode()})
    expect(page.locator("#set-names")).to_have_text("Arts, Law")
    classify(page, "Miles Davis played a jazz trumpet solo.")
    expect(page.locator("button.topic").first).to_contain_text(re.compile("Jazz.*in Arts"))
    link = page.get_by_role("link", name="Miles Davis")
    expect(link).to_have_attribute("href", "https://en.wikipedia.org/wiki/Miles_Davis")

    page.get_by_role("link", name="Files").click()
    pick(page, "two.csv", "text\nThe jury heard the case\nDer Richter verkündet heute das Urteil\n")
    expect(page.locator("#job-settings")).to_contain_text("English 1, German 1")
    expect(page.locator("#corpus-chart summary")).to_have_text(["Law2100%"])
