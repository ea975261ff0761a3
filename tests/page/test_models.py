import pytest
from playwright.sync_api import expect

from support.lessons import lesson_of, write_tickets
from topicwalk import Client

pytestmark = pytest.mark.xdist_group("page")


def test_a_model_stands_in_for_topics(page, gateway, tmp_path):
    tickets = write_tickets(tmp_path / "tickets.jsonl", 90, labelled=30)
    Client(gateway).upload_model(lesson_of(tickets, 0, "team").model.save(tmp_path / "desk.topics"))
    page.goto("/")
    page.get_by_role("combobox", name="Method").select_option("paths")
    page.get_by_role("textbox", name="Text").fill("a quillon")
    page.get_by_role("combobox", name="Topics").select_option(label="desk")
    expect(page.locator("button.topic .name").first).to_have_text("Music")
    expect(page.locator("#marked mark.colour-0")).to_have_text(["quillon"])
    expect(page.locator("#set-names")).to_have_text("Law, Music, Sports")
    Client(gateway).delete_model("desk")
