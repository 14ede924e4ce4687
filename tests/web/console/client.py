"""A client that sends what the console's script would."""

from tests.web.api_client import ApiClient


class ConsoleClient:
    """Requests are for the sheet `week`, unless their query names another."""

    def __init__(self, server, token):
        self.api = ApiClient(server, "week", token)

    def get(self, page, **query):
        return self.api.request_json(f"console/{page}", query=query)

    def get_page(self, page, **query):
        response = self.get(page, **query)
        assert response["code"] == 200, response
        return response["html"]

    def post(self, action, fields=None, **query):
        return self.api.request_json(f"console/{action}", list((fields or {}).items()), query)
