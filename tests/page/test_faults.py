"""States that are easy to miss: nothing is lost, stale or silent."""

import os

import openpyxl
import pytest
from playwright.sync_api import expect

from support.pages import TEXTS, choose_topics, classify, drop, fits_the_screen, pick

pytestmark = pytest.mark.xdist_group("page")


def held(page, pattern):
    """Requests that match wait in the list until the test lets them go."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return routes


def until_held(page, routes, count=1):
    while len(routes) < count:
        page.wait_for_timeout(20)


def send_again(page):
    page.get_by_role("button", name="Send the file again").click()


def test_a_closed_panel_and_each_job_show_what_is_set(page):
    page.goto("/#files")
    choose_topics(page, "starter", "Law, Music")
    page.get_by_text("How to read the file").click()
    page.get_by_label("Text columns").fill("title")
    page.get_by_text("How to read the file").click()
    expect(page.locator("#reading summary")).to_contain_text("Text: title")
    drop(page, "both.csv", "title,text\nA violin,The jury\n")
    facts = page.locator("#job-settings div")
    expect(facts).to_contain_text(["Texttitle", "TopicsLaw, Music", "Methodweighted"])


def test_a_topic_that_does_not_fit_says_so(page):
    page.goto("/")
    choose_topics(page, "starter", "Music")
    classify(
        page, "The jury heard the appeal in court, and the judge read the verdict on the radio."
    )
    expect(page.locator("#answer-title")).to_have_text("None of these fits well")
    classify(page, "A violin sonata")
    expect(page.locator("#answer-title")).to_have_text("It is about")


def test_every_own_topic_has_a_row_that_shows_how_it_was_read(page):
    names = "Music, Law, Sports, Physics, Cooking, Politics, Cars, Kabaddi"
    page.goto("/")
    choose_topics(page, "starter", names)
    for text in "A violin sonata", "qqzx":
        classify(page, text)
        expect(page.locator("#text-view:not([aria-busy]) button.topic")).to_have_count(8)
        expect(page.locator("button.topic", has_text="Law")).to_contain_text("read as category Law")
    expect(page.locator(".topic .measure")).to_have_text(["no evidence"] * 8)


def test_sheets_and_columns_are_chosen_from_the_files_own(page, tmp_path):
    book = openpyxl.Workbook()
    for sheet in book.active, book.create_sheet("Replies"):
        sheet.append(["Notes, old", "Notes, new"])
        sheet.append(["The jury heard the case today", f"A sonata for the violin in {sheet.title}"])
    book.save(tmp_path / "two.xlsx")
    page.goto("/#files")
    expect(page.locator("#drop")).to_be_visible()
    page.set_input_files("#file", tmp_path / "two.xlsx")
    page.get_by_role("radio", name="Replies").check()
    expect(page.locator("#job-error")).not_to_contain_text("--")
    send_again(page)
    page.get_by_role("checkbox", name="Notes, new").check()
    expect(page.locator("#job-error")).not_to_contain_text("--")
    send_again(page)
    expect(page.locator("#corpus .examples p")).to_have_text("A sonata for the violin in Replies")


def test_a_file_that_was_edited_is_asked_for_again(page, tmp_path):
    (path := tmp_path / "edited.json").write_text("[{")
    page.goto("/#files")
    expect(page.locator("#drop")).to_be_visible()
    page.set_input_files("#file", path)
    expect(page.locator("#job-state")).to_have_text("Failed")
    path.write_text('[{"text": "A violin sonata"}]')
    os.utime(path, (1e9, 1e9))
    with page.expect_file_chooser() as asked:
        send_again(page)
    expect(page.locator("#action-state")).to_contain_text("has changed")
    asked.value.set_files(path)
    expect(page.locator("#corpus-chart .name")).to_have_text(["Music"])


def test_a_file_dropped_during_an_upload_is_queued(page):
    page.goto("/#files")
    expect(page.locator("#drop")).to_be_visible()
    uploads = held(page, "**/v1/jobs?options=*")
    drop(page, "early.csv", TEXTS)
    until_held(page, uploads)
    drop(page, "late.csv", TEXTS)
    expect(page.locator("#upload-name")).to_have_text("Sending early.csv, then 1 more file")
    for count in 1, 2:
        until_held(page, uploads, count)
        uploads[-1].continue_()
    for name in "early.csv", "late.csv":
        expect(page.get_by_role("link", name=name)).to_contain_text("4 documents")


def test_a_job_without_a_topic_is_not_green(page):
    page.goto("/#files")
    for content, badge, reason in (
        ("text\n", "No rows", "only a header"),
        ("text\nqqzx\n", "No evidence", "right column"),
        ("id,text\n1,a,b\n2,a,b\n", "Only errors", "No row could be read"),
    ):
        pick(page, "poor.csv", content)
        expect(page.locator("#job-state.empty")).to_have_text(badge)
        expect(page.locator("#job-outcome")).to_contain_text(reason)


def test_the_last_pack_holds_and_errors_clear(page, small_pack):
    page.goto("/")
    expect(page.locator("#why")).to_be_visible()
    pack, slow = (
        page.get_by_role("combobox", name="Pack"),
        held(page, f"**/topics?pack={small_pack}"),
    )
    pack.select_option(small_pack)
    until_held(page, slow)
    with page.expect_response("**/topics?pack=starter"):
        pack.select_option("starter")
    slow[0].fulfill(response=slow[0].fetch())
    page.unroute_all()
    expect(page.locator("#text-view:not([aria-busy]) #why")).to_be_visible()
    expect(pack).to_have_value("starter")
    expect(page.locator("#set-names")).to_contain_text("Music")

    page.context.set_offline(True)
    pack.select_option(small_pack)
    expect(page.locator("#chooser-error")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(pack).to_have_value(small_pack)
    expect(page.locator("#set-names")).not_to_contain_text("Music")


def test_a_slow_download_and_a_refusal_can_be_seen(page):
    page.set_viewport_size({"width": 360, "height": 400})
    page.goto("/#files")
    pick(page, "slow.csv", TEXTS)
    slow = held(page, "**/results?format=xlsx*")
    page.get_by_role("button", name="Excel", exact=True).click()
    expect(page.get_by_text("Preparing the Excel file")).to_be_in_viewport()
    until_held(page, slow)
    with page.expect_download():
        slow[0].continue_()
    expect(page.locator("#action-state")).to_be_hidden()
    page.locator("footer").scroll_into_view_if_needed()
    drop(page, "empty.csv", "")
    expect(page.get_by_role("alert")).to_be_in_viewport()


def test_an_edited_text_marks_the_answer_and_a_followed_topic_has_a_way_back(page):
    page.goto("/")
    page.locator("button.topic").nth(1).click()
    expect(page.locator(".is-topic")).to_have_count(1)
    page.get_by_role("button", name="Back to all topics").click()
    expect(page.locator(".is-topic").nth(1)).to_be_visible()
    page.get_by_role("textbox", name="Text").fill("A violin")
    expect(page.get_by_text("The text has changed")).to_be_visible()
    page.get_by_role("button", name="Find topics").click()
    expect(page.get_by_text("The text has changed")).to_be_hidden()


@pytest.mark.parametrize(
    "pasted", ["1. Law\n2) 3D printing\n- Music", "1\tLaw\r\n2.\t3D printing\r\n3\tMusic\r\n"]
)
def test_a_numbered_list_is_pasted_and_outlasts_a_reload(page, pasted):
    page.goto("/")
    page.get_by_role("combobox", name="Topics").select_option("")
    page.get_by_label("Add a topic").evaluate(
        """(input, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            input.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        pasted,
    )
    page.get_by_role("textbox", name="Text").fill("A violin")
    page.get_by_role("combobox", name="Language").select_option("en")
    page.reload()
    expect(page.locator(".chip bdi")).to_have_text(["Law", "3D printing", "Music"])
    expect(page.locator("#marked")).to_have_text("A violin")
    expect(page.get_by_role("combobox", name="Language")).to_have_value("en")


def test_long_names_wrap_on_a_phone(page):
    name = "Classical music for the violin and other string instruments"
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto("/")
    choose_topics(page, "starter", name)
    classify(page, "A violin sonata")
    is_whole = "e => e.scrollWidth <= e.clientWidth + 1 && e.offsetHeight > 30"
    assert page.locator("#text-view:not([aria-busy]) .topic .name").evaluate(is_whole)
    assert fits_the_screen(page)
    page.get_by_role("link", name="Files").click()
    pick(page, f"{'long_' * 12}.csv", TEXTS)
    for place in "#corpus-chart .name", "#job-list [aria-current] .name":
        assert page.locator(place).evaluate(is_whole)
    assert fits_the_screen(page)
