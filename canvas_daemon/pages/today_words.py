"""Every sentence of today's page, in each language."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class TodayWords:
    """Counted phrases are pairs: for one, and for any other number."""

    to_go: str
    all_done: str
    nothing_today: str
    not_offered: str
    next_day: str
    sooner: str
    no_cards: str
    progress: str
    maps: str
    ahead: str
    record: str
    figures: tuple[str, str, str, str]
    retention: str
    and_new: str
    heat_map: str
    fewer: str
    more: str
    forecast: str
    forecast_note: str
    short_date: str
    missed: tuple[str, str]
    """Like the next two, a heading and what to do about the cards under it."""
    backless: tuple[str, str]
    suspended: tuple[str, str]
    lapses: str
    two_way: str
    and_more: str
    last_ran: str
    problem: str
    problems: Mapping[str, tuple[str, str]]
    """By kind, a headline and a remedy to go before a problem's own English sentences."""


ENGLISH = TodayWords(
    to_go="**{} to go**, {}.",
    all_done="**All done for today.**",
    nothing_today="**No review is waiting today.** {}{}",
    not_offered="**No review canvas is ready.** {} will come with the next ones. {}",
    next_day="The next cards come on {}. ",
    sooner="To practise now, write `#cram` on a study canvas.",
    no_cards="**There are no cards yet.** {} shows how to make some.",
    progress="{} of {}",
    maps="See what is fading on the memory maps: {}",
    ahead="Ready for later",
    record="How it is going",
    figures=("Streak", "True retention, 30 days", "Desired retention", "Backlog"),
    retention="{:.0%} ({:,} of {:,})",
    and_new="{}, and {:,} new",
    heat_map="Reviews each day",
    fewer="Fewer",
    more="More",
    forecast="The next 30 days",
    forecast_note="Each card is counted once, on the day of its next review.",
    short_date="{day} {month}",
    missed=(
        "Cards that keep being missed",
        "Reword or split them, or add `#suspend` to set one aside.",
    ),
    backless=(
        "Cards that need a back",
        "Join a yellow node with the answer to each, or write `question :: answer` with its "
        "spaces, and what you type can be graded.",
    ),
    suspended=(
        "Suspended cards",
        "To bring one back, remove `#suspend` from it, take the cyan off its node on the "
        "review canvas, or run `canvas-daemon resume CARD` with the id beside it.",
    ),
    lapses="missed {} times",
    two_way="a card that is asked both ways",
    and_more="and {:,} more",
    last_ran=(
        "canvas-daemon last ran on **{}**. It rewrites this page every day and after each answer, "
        "so write nothing here. If the page stands still, the daemon has stopped or the vault is "
        "not syncing: run `canvas-daemon doctor`."
    ),
    problem="Needs your attention",
    problems={},
)

CHINESE = TodayWords(
    to_go="**还剩 {}**，{}。",
    all_done="**今天的复习已全部完成。**",
    nothing_today="**今天没有待完成的复习。** {}{}",
    not_offered="**现在没有复习白板。** {}会在之后的复习白板中出现。{}",
    next_day="下一批卡片将在 {} 出现。",
    sooner="想现在练习，请在学习白板上写下 `#cram`。",
    no_cards="**还没有卡片。** 请看 {}，了解如何制作。",
    progress="{} / {}",
    maps="在记忆地图上看看哪里正在淡忘：{}",
    ahead="已提前备好",
    record="学习情况",
    figures=("连续学习", "实际保持率（30 天）", "目标保持率", "积压"),
    retention="{:.0%}（{:,} / {:,}）",
    and_new="{}，另有 {:,} 张新卡片",
    heat_map="每日复习量",
    fewer="少",
    more="多",
    forecast="未来 30 天",
    forecast_note="每张卡片只计一次，记在它下次复习的那一天。",
    short_date="{month}{day}日",
    missed=("反复答错的卡片", "试着改写或拆分它们，也可以加上 `#suspend` 暂时搁置。"),
    backless=("缺少背面的卡片", "给每张卡片连接一个写有答案的黄色节点，你输入的答案就能被评分。"),
    suspended=(
        "已暂停的卡片",
        "要恢复一张卡片，请删去它的 `#suspend`，在复习白板上去掉它的青色，"
        "或者运行 `canvas-daemon resume CARD`（CARD 是它旁边的编号）。",
    ),
    lapses="答错 {} 次",
    two_way="一张双向卡片",
    and_more="另有 {:,} 张",
    last_ran=(
        "canvas-daemon 最近一次运行是在 **{}**。"
        "它每天以及每次作答后都会重写本页，请不要在这里写东西。"
        "如果本页不再变化，说明它已停止，或者仓库没有同步：请运行 `canvas-daemon doctor`。"
    ),
    problem="需要你处理",
    problems={
        "canvas": (
            "白板 {} 有问题",
            "如果它无法读取，请检查权限，在 Obsidian 中打开并保存，或恢复到较早的版本；"
            "它的卡片都还在。如果它带有 `#cram`，请确认它是学习白板，并且有卡片。",
        ),
        "folder": ("无法读取 {}", "请检查它的权限；如果它只在云端，请先下载。其中的卡片都还在。"),
        "writing": (
            "无法写入 Reviews 文件夹",
            "请腾出磁盘空间，或检查文件夹的权限。之后会自动重试。",
        ),
        "today": ("无法写入本页或图表", "请腾出磁盘空间，或检查 Reviews 文件夹的权限。"),
        "maps": (
            "无法写入记忆地图",
            "请腾出磁盘空间，或检查 Reviews/Maps 的权限。之后会自动重试。",
        ),
        "graph": (
            "知识图谱暂时不可用",
            "复习照常记录，图谱恢复后会自动补上。请检查 config.yaml 中的 `graph`。",
        ),
        "grader": (
            "你选择的评分器不可用",
            "内置评分器正在代替它。请检查 config.yaml 中的 `grading`。",
        ),
        "planner": ("规划器的策略无法使用", "它正在重新训练，复习照常发布。"),
        "training": (
            "规划器训练失败",
            "复习照常发布。可以运行 `canvas-daemon planner train` 重试。",
        ),
        "inbox": ("无法处理 Reviews/Inbox 中的文件", "学习不受影响。请按下面的说明处理。"),
        "optimiser": ("FSRS 参数优化失败", "仍在使用原来的参数，之后会自动重试。"),
        "firing": ("挑选今天的卡片时出了问题", "已改为先复习最紧急的卡片，下次发布时会重试。"),
        "watching": (
            "无法实时监视仓库",
            "你的改动仍会被定期扫描发现，只是慢几分钟。解决办法见下。",
        ),
        "config": ("config.yaml 有误", "请按下面的说明改正并保存。"),
        "api": (
            "HTTP 接口无法启动",
            "学习不受影响。请检查 config.yaml 中的 `api`，以及端口是否被占用。",
        ),
        "": ("有一项工作没有完成", "请看下面的说明，或运行 `canvas-daemon doctor`。"),
    },
)

TODAY_WORDS = {"en": ENGLISH, "zh": CHINESE}
