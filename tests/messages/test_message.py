import pickle
from fractions import Fraction
from gettext import NullTranslations

from grader.api import Message, PluralMessage, join_sentences, listing
from grader.messages.languages import Language, use_language

GERMAN = {
    "{names} have the sum {total}.": "Die Summe von {names} ist {total}.",
    "{first} and {last}": "{first} und {last}",
}


class GermanCatalog(NullTranslations):
    def gettext(self, message):
        return GERMAN.get(message, message)

    def ngettext(self, singular, plural, count):
        return "{count} Zeile fehlt." if count == 1 else "{count} Zeilen fehlen."


def build_message():
    return join_sentences(
        Message("{names} have the sum {total}.", names=listing("abc"), total=Fraction(-1, 3)),
        "",
        PluralMessage("{count} row is missing.", "{count} rows are missing.", count=1),
    )


def test_message_equals_its_english_text():
    assert build_message() == "a, b and c have the sum −1/3. 1 row is missing."


def test_nested_messages_are_translated_after_pickling():
    message = pickle.loads(pickle.dumps(build_message()))
    with use_language(Language("de", GermanCatalog(), has_decimal_comma=True)):
        assert str(message) == "Die Summe von a, b und c ist −1/3. 1 Zeile fehlt."


def test_braces_in_a_parameter_stay_text():
    message = join_sentences(Message("Found {text}.", text="{X/a}"), "Plain {0}.")
    with use_language(Language("de", NullTranslations(), has_decimal_comma=True)):
        assert message == str(message) == "Found {X/a}. Plain {0}."
