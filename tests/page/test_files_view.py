import csv
import json
import re

import pytest
from playwright.sync_api import expect

from support.pages import KEY, MARKUP, TEXTS, choose_topics, download, drop, fits_the_screen, pick

pytestmark = pytest.mark.xdist_group("page")


def test_drop_watch_download_and_delete(page):
    page.goto("/#files")
    choose_topics(page, "starter", "Law, Music")
    drop(page, "notes.csv", TEXTS)

    expect(page.locator("#job-state")).to_have_text("Done")
    expect(page.locator("#job-counts dd")).to_have_text(["4", "3", "1", "0"])
    expect(page.locator("#corpus-chart summary")).to_have_text(["Music267%", "Law133%"])
    page.locator("#corpus-chart summary").last.press("Enter")
    expect(page.get_by_text("The jury heard the lawsuit.")).to_be_visible()

    name, lines = download(page, "CSV")
    assert name == "notes-topics.csv"
    assert lines[0].startswith("\ufeffid,")  # The mark by which Excel knows UTF-8.
    rows = [(row["\ufeffid"], row["topic_1"]) for row in csv.DictReader(lines)]
    assert rows == [("01", "Law"), ("02", "Music"), ("03", "Music"), ("04", "")]

    address = page.url
    page.set_viewport_size({"width": 320, "height": 640})
    page.reload()
    listed = page.get_by_role("link", name="notes.csv")
    expect(listed).to_contain_text("4 documents")
    expect(page.locator("#corpus")).to_be_visible()
    assert fits_the_screen(page)
    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_role("button", name="Delete for good").click()
    expect(listed).to_have_count(0)
    page.goto(address)
    expect(page.get_by_text("There is no such job")).to_be_visible()


def test_markup_in_a_file_stays_text(page, small_pack):
    page.goto("/#files")
    choose_topics(page, small_pack, MARKUP)
    pick(page, f"{MARKUP}.jsonl", json.dumps({"id": MARKUP, "text": f"Zorblat {MARKUP}"}) + "\n{\n")

    expect(page.locator("#corpus-chart .name")).to_have_text(MARKUP)
    expect(page.locator(".examples p")).to_have_text(f"Zorblat {MARKUP}")
    expect(page.locator(".examples bdi")).to_have_text(MARKUP)
    expect(page.locator("#job-name")).to_have_text(f"{MARKUP}.jsonl")
    expect(page.locator("#row-error")).to_contain_text("line 2")
    expect(page.locator("main img")).to_have_count(0)


def test_a_refused_upload_says_why(page):
    page.goto("/#files")
    pick(page, "empty.csv", "")
    expect(page.get_by_role("alert")).to_have_text("empty.csv: The uploaded file is empty")
    choose_topics(page, "starter", "Chemestry")
    pick(page, "refused.csv", TEXTS)
    expect(page.get_by_role("alert")).to_contain_text(re.compile("refused.csv: .*Chemestry"))


def test_with_an_api_key(page, gateway_with_key):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(gateway_with_key)
    page.get_by_label("API key").fill("not the key")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("did not accept")
    page.keyboard.type(f"{KEY}\n")
    expect(page.locator("#why")).to_be_visible()

    page.get_by_role("link", name="Files").click()
    pick(page, "keyed.csv", TEXTS)
    _, lines = download(page, "JSON Lines")
    assert [json.loads(line)["id"] for line in lines] == ["01", "02", "03", "04"]
    assert not any(KEY in address for address in addresses)

    page.get_by_role("button", name="Forget the API key").click()
    expect(page.get_by_text("This server needs an API key")).to_be_visible()


def test_a_taxonomy_shows_parents_and_its_branches_open(page):
    page.goto("/")
    page.get_by_role("textbox", name="Text").fill("A jazz saxophone solo")
    page.select_option("#topic-set", "iab")
    expect(page.locator("button.topic").first).to_contain_text("in Entertainment › Music")
    page.select_option("#depth", "1")
    expect(page.locator("button.topic .name").first).to_have_text("Entertainment")
    page.select_option("#depth", "0")
    page.goto("/#files")
    pick(page, "jazz.csv", "text\nA jazz saxophone solo\n")
    page.locator("#corpus-chart .branch summary", has_text="Music").click(timeout=60_000)
    expect(page.locator("#corpus-chart .branch .branch summary")).to_contain_text("Jazz")
