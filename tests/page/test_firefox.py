"""The main flows in Firefox, through its own driver."""

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.ui import Select, WebDriverWait

from support.corpora import write_themed
from support.programs import need

pytestmark = pytest.mark.xdist_group("page")


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox-esr")
    options.add_argument("--headless")
    # No name resolves, so the browser reaches nothing but the gateway's address.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver"))) as driver:
        yield driver


def test_a_text_a_discovery_and_a_reload(firefox, gateway, tmp_path):
    wait = WebDriverWait(firefox, 120, 0.05, [StaleElementReferenceException])

    def shown(selector):
        return [each.text for each in firefox.find_elements("css selector", selector) if each.text]

    firefox.get(gateway)
    wait.until(lambda _: shown(".is-topic"))
    text = firefox.find_element("id", "text")
    text.clear()
    text.send_keys("Das Orchester spielt heute eine Sinfonie.")
    firefox.find_element("id", "classify").click()
    wait.until(lambda _: "read as German" in shown("#measures")[0])
    assert shown(".topic .name")[0] == "Music"

    firefox.find_element("id", "files-link").click()
    wait.until(lambda _: shown("#drop"))
    Select(firefox.find_element("id", "task")).select_by_value("discover")
    firefox.find_element("id", "file").send_keys(str(write_themed(tmp_path / "fox.jsonl", 90)))
    wait.until(lambda _: shown("#job-state") == ["Done"])
    assert shown("#corpus-chart .hint.value") == ["30"] * 3

    firefox.refresh()
    wait.until(lambda _: shown("#job-state") == ["Done"])
    assert shown("#count-field") == ["How many"]
