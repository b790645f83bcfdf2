"""The page of a module's verify report."""

from playwright.sync_api import expect

from rfckit.examples.results import DeviceInfo
from rfckit.verify.results import LawFault, LawResult, VerifyReport
from rfckit.verify.saved import save_report

SCRIPT = "assert 1 < 0, '<b>wrong</b> ```'"


def test_a_library_without_rfcs_gets_a_page_that_filters_by_law_and_copies_a_bug_report(publish, visit, tmp_path):
    def cell(api, law, status="failed", **more):
        return LawResult("own", api, law, "cpu", status, 3, f"<i>{law}</i> is off", SCRIPT, "shipped", **more)

    cells = (cell("own.f", "shape", other_faults=(LawFault("too", None),)), cell("own.g", "forms"))
    device = DeviceInfo("cpu", "own", "1.2", "3.12", "Linux", built_on="torch 2.13")
    save_report(VerifyReport((*cells, cell("own.g", "shape", "passed")), (device,)), tmp_path / "laws.json", tmp_path)
    site = publish({"rfcs/.keep": ""}, "--verify-report", "laws.json")
    page = visit(site, "index.html", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="own", exact=True).click()
    expect(page.locator(".rfc-fault:visible")).to_have_count(3)

    page.get_by_label("Law", exact=True).select_option("forms")
    page.reload()
    expect(page.locator(".rfc-fault:visible")).to_have_count(1)
    page.locator(".rfc-fault:visible summary").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("### `own.g` fails the law `forms`")
    assert all(part in copied for part in ("<i>forms</i> is off", f"\n{SCRIPT}\n````", "own 1.2, torch 2.13"))
