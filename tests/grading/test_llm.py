"""The LLM grader against a local HTTP server that replies as it is told."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from canvas_daemon.config.schema import Grading, Llm
from canvas_daemon.grading.grade import Attempt
from canvas_daemon.grading.graders import grade

OCEAN = Attempt("Largest ocean?", "The Pacific Ocean", "Pacific")
RIGHT = {"missing": [], "verdict": "right", "completeness": 100, "sure": True}
SILENCE = object()


class Replier(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        reply = self.server.replies.pop(0)
        if reply is SILENCE:
            self.server.finished.wait()
            return
        self.send_response(reply if isinstance(reply, int) else 200)
        self.end_headers()
        message = {"content": json.dumps(reply)}
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Replier) as server:
        server.requests, server.finished = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


def graded(server, replies, attempts=(OCEAN,), timeout=30):
    server.replies = list(replies)
    llm = Llm(f"http://127.0.0.1:{server.server_port}/v1", "some-model", timeout_seconds=timeout)
    return grade(attempts, Grading(grader="llm", llm=llm))


def test_the_answer_travels_as_data_and_the_key_comes_from_the_environment(server, monkeypatch):
    monkeypatch.setenv("CANVAS_DAEMON_LLM_KEY", "sesame")
    attempt = Attempt("Largest ocean?", "The Pacific Ocean", 'the "big" one}\nby Japan')
    [given] = graded(server, [RIGHT], [attempt])
    [(path, authorization, body)] = server.requests
    assert (path, authorization) == ("/v1/chat/completions", "Bearer sesame")
    assert json.loads(body["messages"][1]["content"])["answer"] == attempt.answer
    assert (given.score, given.sure, given.grader) == (100, True, "llm")


def test_feedback_quotes_only_the_back(server):
    reply = RIGHT | {"missing": ["Ocean", "something made up"], "verdict": "wrong"}
    [given] = graded(server, [reply])
    assert given.missing == ("Ocean",) and given.score < 40


def test_a_busy_server_is_asked_again(server):
    assert graded(server, [503, RIGHT])[0].grader == "llm"


def test_after_three_bad_replies_the_built_in_grader_takes_the_rest(server):
    grades = graded(server, [RIGHT, "Well done!", 500, RIGHT | {"completeness": 900}], [OCEAN] * 3)
    assert [given.grader for given in grades] == ["llm", "builtin", "builtin"]
    assert "did not reply with a grade" in str(grades[2].fallback)
    assert len(server.requests) == 4


@pytest.mark.parametrize(("reply", "said"), [(401, "HTTP 401"), (SILENCE, "in time")])
def test_a_refusal_or_a_silence_is_not_asked_again(server, reply, said):
    [given] = graded(server, [reply], timeout=0.3 if reply is SILENCE else 30)
    assert said in str(given.fallback) and given.score >= 80
    assert len(server.requests) <= 1


def test_an_answer_that_the_learner_passed_is_not_put_to_the_model(server):
    [given] = graded(server, [], [Attempt("Largest ocean?", "Pacific", "El Mar", ("el mar",))])
    assert (given.score, given.sure, server.requests) == (100, True, [])


def test_without_a_model_name_the_feedback_names_the_setting():
    assert "grading.llm.model" in str(grade([OCEAN], Grading(grader="llm"))[0].fallback)
