"""Translation. English stands in the code, and each other language is one .po file here."""

from canvas_daemon.locales.message import Message, joined, msg
from canvas_daemon.locales.words import ENGLISH, LANGUAGES, Words, words_in

__all__ = ["ENGLISH", "LANGUAGES", "Message", "Words", "joined", "msg", "words_in"]
