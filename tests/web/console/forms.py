"""Reads a page's marking form as a browser would."""

from html.parser import HTMLParser
from urllib.parse import parse_qsl


def parse_link(url):
    """Return the name of the page, and the rest of the query."""
    query = dict(parse_qsl(url.removeprefix("?"), keep_blank_values=True))
    return query.pop("page"), query


class FieldParser(HTMLParser):
    """Collects the named fields of a page, and its links."""

    def __init__(self, html):
        super().__init__()
        self.fields, self.links, self._textarea = {}, [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "a":
            self.links.append(attributes["href"])
        elif tag == "textarea":
            self._textarea = attributes["name"]
            self.fields[self._textarea] = ""
        elif tag == "input" and "name" in attributes:
            self.fields[attributes["name"]] = attributes.get("value", "on")

    def handle_data(self, data):
        if self._textarea:
            self.fields[self._textarea] += data

    def handle_endtag(self, tag):
        self._textarea = None


class AnswerPage:
    """The marking page at one URL, as it was when it was opened."""

    def __init__(self, client, **query):
        self.client, self.query = client, query
        self.html = client.get_page("answer", **query)
        self.fields = FieldParser(self.html).fields

    @property
    def student_count(self):
        return sum(name.startswith("version ") for name in self.fields)

    def post(self, action="answer", **changes):
        """An underscore in a keyword stands for a space, and None removes a field."""
        fields = self.fields | {name.replace("_", " "): value for name, value in changes.items()}
        fields = {name: value for name, value in fields.items() if value is not None}
        return self.client.post(action, fields, **self.query)

    def follow(self, response):
        """Return the marking page that `response` opens, or None if it opens another page."""
        return open_answer(self.client, response, self.query.get("browser", ""))


def open_answer(client, response, browser=""):
    page, query = parse_link(response["url"])
    return AnswerPage(client, **query, browser=browser) if page == "answer" else None


def start_queue(client, exercise_id, browser="", **query):
    return open_answer(
        client, client.post("next-answer", exercise=exercise_id, browser=browser, **query), browser
    )
