"""Translation. English stands in the code, and each other language is one .po file here."""

from canvas_daemon.locales.message import Message, joined, msg, verbatim
from canvas_daemon.locales.words import ENGLISH, LANGUAGES, Words, words_in

__all__ = ["ENGLISH", "LANGUAGES", "Message", "Words", "joined", "msg", "verbatim", "words_in"]
