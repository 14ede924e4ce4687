"""Finds and operates the controls of a sheet's page."""

from playwright.sync_api import expect


def wait_until_idle(page):
    """Wait until no editor is loading, and no paste or preview is scheduled or pending."""
    expect(page.locator("[aria-busy]")).to_have_count(0)


def find_section(page, exercise):
    return page.get_by_role("region", name=exercise, exact=True)


def find_field(section, name):
    return section.get_by_role("textbox", name=name, exact=True)


def click_button(section, name):
    section.get_by_role("button", name=name, exact=True).click()


def read_grid(section):
    rows = "rows => rows.map(row => [...row.querySelectorAll('input')].map(cell => cell.value))"
    return [row for row in section.locator(".grid tbody tr").evaluate_all(rows) if any(row)]


def paste_text(cell, text):
    script = """(cell, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }"""
    cell.evaluate(script, text)
    wait_until_idle(cell.page)


def upload_file(page, content):
    page.set_input_files(
        "input[type=file]", {"name": "mine.yaml", "mimeType": "text/plain", "buffer": content}
    )


def type_row(page, cells):
    """From the first cell of a grid's row to the first of the next."""
    for number, cell in enumerate(cells, 1):
        page.keyboard.insert_text(cell)
        page.keyboard.press("Tab" if number < len(cells) else "Enter")
