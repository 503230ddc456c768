"""Every sentence of the review canvases and their feedback, in each language."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from canvas_daemon.study.days import Day
from canvas_daemon.study.ratings import Rating


@dataclass(frozen=True)
class Words:
    """Counted phrases are pairs: for one, and for any other number."""

    ratings: tuple[str, ...]
    rating_hints: tuple[str, ...]
    weekdays: tuple[str, ...]
    months: tuple[str, ...]
    date_form: str
    short_spans: tuple[str, str, str]
    days: tuple[str, str]
    hours: tuple[str, str]
    cards: tuple[str, str]
    comma: str
    milestone_title: str
    adaptive_title: str
    cram_title: str
    about_minutes: str
    how_to: str
    whole_day: str
    waiting: tuple[str, str]
    new_waiting: tuple[str, str]
    graph_unavailable: str
    reasons: Mapping[str, str]
    show_back: str
    no_back: str
    source: str
    card_heading: str
    not_answered: str
    by_colour: str
    unsure: str
    unsure_capped: str
    unsure_title: str
    ask_colour: str
    no_back_title: str
    no_back_to_grade: str
    kept_as_back: str
    overruled: str
    taken_back: str
    suspended_title: str
    suspended: str
    only_a_picture: str
    missing: str
    faults: Mapping[str, str]
    fell_back: str
    back: str
    next_review: str
    overrule: str

    def rating(self, rating: Rating) -> str:
        return self.ratings[rating - 1]

    def date(self, day: Day) -> str:
        on = date.fromordinal(day)
        weekday, month = self.weekdays[on.weekday()], self.months[on.month - 1]
        return self.date_form.format(weekday=weekday, day=on.day, month=month, year=on.year)

    def span(self, days: int) -> str:
        in_days, in_months, in_years = self.short_spans
        if days < 100:
            return in_days.format(days)
        if days < 365:
            return in_months.format(round(days / 30.4))
        return in_years.format(f"{round(days / 365.25, 1):g}")


def counted(phrase: tuple[str, str], number: float) -> str:
    return phrase[number != 1].format(f"{number:,g}")


ENGLISH = Words(
    ratings=("Again", "Hard", "Good", "Easy"),
    rating_hints=("I forgot", "Only just", "I knew it", "No effort"),
    weekdays=("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
    months=("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
    date_form="{weekday} {day} {month} {year}",
    short_spans=("{}d", "{}mo", "{}y"),
    days=("{} day", "{} days"),
    hours=("{} hour", "{} hours"),
    cards=("{} card", "{} cards"),
    comma="; ",
    milestone_title="Review after {}",
    adaptive_title="Due for review",
    cram_title="Cram: {}",
    about_minutes="about {} min",
    how_to="Type in the yellow node, or give it one of these colours. Cyan suspends a card.",
    whole_day="Today in all: {}.",
    waiting=(
        "{} more card is put off to keep within your daily limit.",
        "{} more cards are put off to keep within your daily limit.",
    ),
    new_waiting=(
        "{} more card is put off: a new canvas comes in at `limits.new_per_day`.",
        "{} more cards are put off: a new canvas comes in at `limits.new_per_day`.",
    ),
    graph_unavailable="The graph was unavailable, so these are the due cards only.",
    reasons={
        "prerequisite": "You missed “{}”, which builds on this.",
        "neighbour": "You missed “{}”, which is linked to this.",
        "similar": "You missed “{}”, which is like this.",
    },
    show_back="Show the back",
    no_back="This card has no back yet. Rate yourself by colour.",
    source="From {}",
    card_heading="Card {}",
    not_answered="Your result appears here once you answer.",
    by_colour="your colour",
    unsure="The grader is unsure. Compare with the back.",
    unsure_capped="The grader is unsure, so it gives no more than Hard.",
    unsure_title="Not sure",
    ask_colour="The grader is unsure. Compare with the back, and colour your answer.",
    no_back_title="Your turn to judge",
    no_back_to_grade=(
        "This card has no back to grade against, so colour your answer. "
        "Rated Good or Easy, it becomes the back."
    ),
    kept_as_back="Your answer is now this card's back.",
    overruled="The grader said {}.",
    taken_back="Not counted",
    suspended_title="Suspended",
    suspended="To bring it back, take the cyan off, or rate the card on its own canvas.",
    only_a_picture="The back is a picture, so compare for yourself and colour your answer.",
    missing="Missing: {}",
    faults={
        "no_answer": "That does not answer the question.",
        "copied_question": "That repeats the question.",
        "guesses": "That is a list of guesses.",
        "negation": "Negated: {}",
        "opposite": "The opposite: {}",
        "number": "Wrong number: {}",
        "unit": "Wrong unit: {}",
        "formula": "Wrong formula: {}",
        "swapped": "The wrong way round: {}",
        "": "Wrong: {}",
    },
    fell_back="The built-in grader stood in for the one you chose: {}",
    back="Back",
    next_review="Next review: {}",
    overrule="To overrule, colour your answer: {}",
)

CHINESE = Words(
    ratings=("重来", "困难", "良好", "简单"),
    rating_hints=("忘记了", "勉强想起", "记得", "毫不费力"),
    weekdays=("周一", "周二", "周三", "周四", "周五", "周六", "周日"),
    months=tuple(f"{month}月" for month in range(1, 13)),
    date_form="{year}年{month}{day}日 {weekday}",
    short_spans=("{}天", "{}个月", "{}年"),
    days=("{} 天", "{} 天"),
    hours=("{} 小时", "{} 小时"),
    cards=("{} 张卡片", "{} 张卡片"),
    comma="；",
    milestone_title="{}后的复习",
    adaptive_title="到期复习",
    cram_title="突击复习：{}",
    about_minutes="约 {} 分钟",
    how_to="在黄色节点里写下答案，或者把它改成下面的一种颜色。青色表示暂停这张卡片。",
    whole_day="今天共计：{}。",
    waiting=("为了不超出每日上限，另有 {} 张卡片顺延。",) * 2,
    new_waiting=("另有 {} 张卡片顺延：新白板的卡片按 `limits.new_per_day` 逐日加入。",) * 2,
    graph_unavailable="知识图谱暂时不可用，这里只有到期的卡片。",
    reasons={
        "prerequisite": "你答错了“{}”，它以这张卡片为基础。",
        "neighbour": "你答错了“{}”，它与这张卡片相连。",
        "similar": "你答错了“{}”，它与这张卡片相似。",
    },
    show_back="显示背面",
    no_back="这张卡片还没有背面，请用颜色自评。",
    source="来自 {}",
    card_heading="卡片 {}",
    not_answered="作答之后，结果会显示在这里。",
    by_colour="你的颜色",
    unsure="评分器没有把握，请对照背面。",
    unsure_capped="评分器没有把握，所以最高只给“困难”。",
    unsure_title="没有把握",
    ask_colour="评分器没有把握。请对照背面，给你的答案上色。",
    no_back_title="请你自评",
    no_back_to_grade="这张卡片没有背面可供对照，请给答案上色。评为“良好”或“简单”的答案会成为背面。",
    kept_as_back="你的答案已成为这张卡片的背面。",
    overruled="评分器给的是{}。",
    taken_back="未计入",
    suspended_title="已暂停",
    suspended="要恢复这张卡片，去掉青色，或者在它所在的白板上重新评分。",
    only_a_picture="背面是图片，请自行对照并给答案上色。",
    missing="遗漏：{}",
    faults={
        "no_answer": "这没有回答问题。",
        "copied_question": "这只是重复了问题。",
        "guesses": "这是一串猜测。",
        "negation": "肯定与否定颠倒：{}",
        "opposite": "意思相反：{}",
        "number": "数字有误：{}",
        "unit": "单位有误：{}",
        "formula": "公式有误：{}",
        "swapped": "关系颠倒：{}",
        "": "有误：{}",
    },
    fell_back="你选择的评分器不可用，已由内置评分器代替：{}",
    back="背面",
    next_review="下次复习：{}",
    overrule="如需改判，请给答案上色：{}",
)

WORDS = {"en": ENGLISH, "zh": CHINESE}
