import itertools

import pytest
from playwright.sync_api import expect

from support.pages import MARKUP, choose_topics, classify, fits_the_screen

pytestmark = pytest.mark.xdist_group("page")


def test_the_sample_is_answered_at_once_as_the_server_answers(page):
    with page.expect_response("**/v1/classify") as reply:
        page.goto("/")
    best = reply.value.json()["topics"][0]
    strongest = best["evidence"][0]

    first = page.locator("button.topic").first
    expect(first.locator(".name")).to_have_text(best["name"])
    expect(first.locator(".value")).to_have_text(f"{best['score']:.0%}")
    assert page.locator("#marked").text_content() == page.locator("#text").input_value()
    assert strongest["text"] in page.locator("#marked mark.colour-0").all_text_contents()
    drawn = page.locator(".node bdi").all_text_contents()
    assert {strongest["text"], *strongest["path"][-2:]} <= set(drawn)

    boxes = page.eval_on_selector_all(
        ".node:not(.is-lane)", "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
    )
    for a, b in itertools.combinations(boxes, 2):
        beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_own_topics_and_following_one_by_keyboard(page):
    page.goto("/")
    page.get_by_role("textbox", name="Text").fill("The jury heard the violin and the guitar.")
    for key in ("Tab", "y", *["Tab"] * 4):  # Set, "Your own"; method, pack, language, new topic.
        page.keyboard.press(key)
    expect(page.get_by_text("Name your topics").first).to_be_visible()
    page.keyboard.type("Law, Music, Sports\n")
    page.keyboard.press("Backspace")
    expect(page.locator(".chip bdi")).to_have_text(["Law", "Music"])
    expect(page.locator("#text-view:not([aria-busy]) .is-topic bdi")).to_have_text(["Music", "Law"])

    for key in ("Tab", "Tab", "Tab", "Enter"):  # Find topics, Music, Law.
        page.keyboard.press(key)
    expect(page.locator(".is-topic bdi")).to_have_text(["Law"])
    expect(page.locator("#marked mark").first).to_have_text("jury")


def test_markup_in_a_text_and_in_a_topic_stays_text(page, small_pack):
    page.goto("/")
    choose_topics(page, small_pack, MARKUP)
    text = f"😀 {MARKUP} 𝒳 Zorblat met Quillon, not Zorblatx. </p><script>alert(1)</script>"
    classify(page, text)

    expect(page.locator("#marked")).to_have_text(text)
    expect(page.locator("#marked .entity")).to_have_text(["Zorblat", "Quillon"])
    expect(page.locator("#marked mark")).to_have_text(["Zorblat", "Quillon"])
    for place in (".chip bdi", ".topic .name", ".is-topic bdi", ".path-list h4 bdi"):
        expect(page.locator(place)).to_have_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)


def test_paths_merge_and_a_long_one_is_shortened(page, small_pack):
    page.goto("/")
    choose_topics(page, small_pack, MARKUP)
    classify(page, "Zorblat met Quillon.")

    expect(page.locator(".is-gap")).to_have_text("3 more")
    categories = page.locator(".is-category").all_text_contents()
    assert sorted(categories) == ["Level 1", "Level 5", "Level 6"]
    expect(page.locator(".graph path[d]")).to_have_count(6)
    page.get_by_role("button", name="List").click()
    expect(page.locator(".steps:visible").first).to_contain_text("Level 5 › Level 4 › Level 3")
    page.get_by_label("Method").select_option("paths")
    expect(page.locator(".topic .measure")).to_have_text("1 path")


def test_empty_and_error_states(page):
    page.goto("/")
    classify(page, " ")
    expect(page.locator("#answer-state")).to_contain_text("No text yet")
    classify(page, "qqzx vvkj")
    expect(page.locator("#answer-state")).to_contain_text("Nothing here points")
    choose_topics(page, "starter", "Chemestry")
    expect(page.get_by_role("alert")).to_contain_text("Chemestry")
    expect(page.locator("#why")).to_be_hidden()

    page.get_by_role("combobox", name="Topics").select_option("default")
    page.context.set_offline(True)
    page.get_by_role("button", name="Science").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.get_by_role("button", name="Find topics").click()
    expect(page.locator("#why")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_long_text_on_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/")
    classify(page, "The jury heard the violin. " * 1000 + "x" * 300)
    expect(page.locator("#marked-note")).to_contain_text("first 20,000 characters")
    expect(page.locator("#path-list")).to_be_visible()
    assert fits_the_screen(page)
    page.get_by_role("button", name="Graph").click()
    expect(page.locator(".is-topic").first).to_be_visible()
    assert fits_the_screen(page)
