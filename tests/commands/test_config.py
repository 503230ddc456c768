import pytest

from canvas_daemon.bundled import bundled
from canvas_daemon.config.loading import load_config
from canvas_daemon.config.schema import Config


def test_the_commented_config_shows_the_defaults():
    assert load_config(bundled("config.yaml")) == Config()


@pytest.mark.parametrize(
    ("text", "named", "fix"),
    [
        ("fsrs: {desired_retension: 0.9}", "fsrs.desired_retension", "`fsrs.desired_retention`"),
        ("cards_per_day: 5", "cards_per_day", "`limits.cards_per_day`"),
        ("fsrs: {desired_retention: 90}", "fsrs.desired_retention", "0.7 to 0.99"),
        ("fsrs: {desired_retention: .nan}", "fsrs.desired_retention", "0.7 to 0.99"),
        ("limits: {cards_per_day: true}", "limits.cards_per_day", "whole number"),
        ("limits: {minutes_per_day: 0}", "limits.minutes_per_day", "minutes"),
        (
            "triggers: {trigger_4: {algorithm: sm2}}",
            "triggers.trigger_4.algorithm",
            "fsrs, graphrag",
        ),
        ("triggers: {at: [25:00]}", "triggers.at", "times of day"),
        ("limits: 5", "limits", "cards_per_day"),
        ("timezone: europe/pariss", "timezone", "Europe/Paris"),
        ("rating: {colours: {good: [3]}}", "rating.colours.good", "Yellow"),
        ("rating: {colours: {good: [1]}}", "rating.colours.good", "one rating"),
        ("rating: {bands: {hard: 70}}", "rating.bands", "hard <= good"),
        ("fsrs: {}\nfsrs: {}", "fsrs", "Keep one"),
        ("study:\n\tinclude: []", "line 2", "spaces"),
        ("study: {include: [**]}", "line 1", "quote"),
        ("study: {include: [“Notes/**”]}", "study.include", "Replace '“'"),
        ("day_start：04:00", "no `key: value`", "Replace '：'"),
    ],
)
def test_a_bad_config_names_the_key_and_the_fix_and_exits_2(desk, text, named, fix):
    desk.config_file.write_text(text, "utf-8")
    result = desk.command("once")
    assert result.exit_code == 2
    assert all(part in result.stderr for part in (str(desk.config_file), named, fix))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_as_people_type_it(tmp_path, encoding):
    text = "day_start: 4:00\r\nfsrs:\r\nstudy: {include: 笔记/**}\r\nlimits: {new_per_day: 030}\r\n"
    (tmp_path / "c.yaml").write_bytes(text.encode(encoding))
    config = load_config(tmp_path / "c.yaml")
    assert (config.day_start, config.study.include) == ("4:00", ("笔记/**",))
    assert config.limits.new_per_day == 30
