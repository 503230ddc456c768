"""The sentences of a receipt. Both languages have the same keys and the same blanks."""

from canvas_daemon.tuning.refusals import Language

_ENGLISH = {
    "imported": "Imported {file}",
    "summary": "Read **{reviews:,} reviews** of {cards:,} cards, from {first} to {last}.",
    "all_new": "None of them had been imported before.",
    "some_new": "New reviews: {added:,}. The rest were imported before, and count once.",
    "none_new": "All of them were imported before, so nothing was added.",
    "untouched": "Your file has not been changed, and no cards were added to the vault.",
    "refused": "Could not import {file}",
    "remedy": "What to do",
    "nothing_changed": "Nothing has changed: your settings stand, and the file is as it was.",
    "file_heading": "What was in the file",
    "format": "Kind of file: {format}",
    "package": "Anki export",
    "collection": "Anki collection",
    "revlog": "FSRS Helper export",
    "fsrs_csv": "CSV of the FSRS tools",
    "anki_csv": "CSV of Anki's review table",
    "json": "py-fsrs JSON",
    "rows": "Rows read: {rows:,}. Rows skipped: {skipped:,}.",
    "no_rating": "Skipped for having no rating, as when a card is rescheduled by hand: {count:,}",
    "impossible": "Skipped for an impossible date, rating or state: {count:,}",
    "repeated": "Skipped for repeating another row: {count:,}",
    "mistimed": "Left out of your habits for taking no time, or 20 minutes or more: {count:,}",
    "untimed": "Not timed, so only the rating counts: {count:,}",
    "state_inferred": (
        "The file does not say which cards were new, so that was inferred from your ratings."
    ),
    "zone_assumed": "The file's times name no time zone, so they were read in yours.",
    "own_day_start": "Days start at {clock}, as the file says.",
    "no_day_start": "The file does not say when your day starts, so {clock} was used.",
    "habits_heading": "How you study",
    "first_ratings": "You know {0} of new cards the first time you see them.",
    "passes": "When you remember an older card, you rate it {0} {1} of the time.",
    "retries": "After missing an older card, you get it right on the next try {0} of the time.",
    "pace": "A review takes you about {0} seconds, or {1} if you have forgotten.",
    "first_ratings_before": " (Before: {0}.)",
    "passes_before": " (Before: {0}, {1} of the time.)",
    "retries_before": " (Before: {0}.)",
    "pace_before": " (Before: {0} and {1} seconds.)",
    "ratings": "Again|Hard|Good|Easy",
    "first_rating_row": "First rating of a new card",
    "review_rating_row": "Rating of a remembered card",
    "cost_rows": "Seconds, new card|Seconds, review|Seconds, after a miss",
    "blended": (
        "Where you have few reviews, these lean towards those of a typical learner. "
        "All the numbers are in `simulator-config.json`."
    ),
    "weights_heading": "Your memory",
    "adopted": (
        "**New FSRS weights were adopted.** The weights decide when each card comes back. These "
        "were fitted to your earlier reviews, and predicted your latest {held_out:,} reviews "
        "better than the old ones did (error {after:.4f}, down from {before:.4f}). "
        "No card was reset. To go back, run `canvas-daemon optimize --undo`."
    ),
    "no_better": (
        "**Your FSRS weights were kept.** The weights decide when each card comes back. Newly "
        "fitted ones predicted your latest {held_out:,} reviews no better (error {after:.4f}, "
        "against {before:.4f} now)."
    ),
    "too_few": (
        "**Your FSRS weights were kept.** Fitting new ones takes {needed:,} reviews of cards "
        "learned on an earlier day, and you have {reviews:,} so far."
    ),
    "failed": (
        "**Your FSRS weights were kept.** No new ones could be fitted to these reviews. "
        "That usually changes as more come in."
    ),
    "overtaken": (
        "**The current FSRS weights were kept.** They, or your imported reviews, changed while "
        "this fit ran. To fit again, run `canvas-daemon optimize`."
    ),
    "undone": (
        "**Your FSRS weights were kept, because you undid the last change.** Newly fitted ones "
        "predicted your latest {held_out:,} reviews better (error {after:.4f}, against "
        "{before:.4f} now). To use them, run `canvas-daemon optimize`."
    ),
    "working": "Your FSRS weights are being fitted. The result and a forecast will appear here.",
    "weights_changed": "Your FSRS weights changed on {date}",
    "went_back": "You undid the last change, so the weights are as they were before it.",
    "forecast_heading": "The next {days} days",
    "own_deck": "This is a simulation of the cards in your vault ({cards:,}), with none added.",
    "example_deck": "Your vault has no cards yet, so this is a simulation of {cards:,} new ones.",
    "retention": (
        "*Desired retention* is the chance that you still know a card when it comes back. "
        "A higher one means more reviews."
    ),
    "columns": (
        "Desired retention|Reviews a day|Minutes a day|Cards remembered, on average|At the end"
    ),
    "yours": "{retention} (yours)",
    "keep": "**Keep {best}.** No other setting trades time for memory clearly better.",
    "no_effect": "**Keep {best}.** With your cards, triggers and limits, it makes no difference.",
    "less_time": (
        "**Try {best}.** You would study {time:.0%} less than at {own}, and on an average day "
        "remember {memory:.1%} less."
    ),
    "more_memory": (
        "**Try {best}.** On an average day you would remember {memory:.1%} more than at {own}, "
        "for {time:.0%} more time."
    ),
    "better_both": (
        "**Try {best}.** You would study {time:.0%} less than at {own}, and on an average day "
        "remember {memory:.1%} more."
    ),
    "how_to_change": "To switch, set `fsrs.desired_retention` to {value:g} in `config.yaml`.",
    "rule": "This advice takes remembering 1% more to be worth up to {worth}% more time.",
    "over_limit": "At {own}, your daily limits would leave cards waiting on {days} of these days.",
    "minutes_chart": "Minutes a day, by desired retention (weekly average)",
    "remembered_chart": "Cards remembered, by desired retention",
    "days_axis": "Days from today",
    "space": " ",
}

_CHINESE = {
    "imported": "已导入 {file}",
    "summary": "读取了 {cards:,} 张卡片的 **{reviews:,} 次复习**，时间从 {first} 到 {last}。",
    "all_new": "这些复习此前都未导入过。",
    "some_new": "其中 {added:,} 次是新的，其余此前已导入，只计一次。",
    "none_new": "这些复习此前都已导入，没有新增。",
    "untouched": "你的文件未被改动，仓库中也没有添加卡片。",
    "refused": "无法导入 {file}",
    "remedy": "解决办法",
    "nothing_changed": "一切照旧：原有设置继续有效，文件也未被改动。",
    "file_heading": "文件内容",
    "format": "文件类型：{format}",
    "package": "Anki 导出文件",
    "collection": "Anki 集合",
    "revlog": "FSRS Helper 导出文件",
    "fsrs_csv": "FSRS 工具的 CSV",
    "anki_csv": "Anki 复习记录表的 CSV",
    "json": "py-fsrs JSON",
    "rows": "读取 {rows:,} 行，跳过 {skipped:,} 行。",
    "no_rating": "因没有评分（如手动改期）而跳过：{count:,}",
    "impossible": "因日期、评分或状态无效而跳过：{count:,}",
    "repeated": "因与其他行重复而跳过：{count:,}",
    "mistimed": "因用时为零或达到 20 分钟而未计入学习习惯：{count:,}",
    "untimed": "没有用时，只计评分：{count:,}",
    "state_inferred": "文件没有标明哪些是新卡片，已通过重放你的评分推断得出。",
    "zone_assumed": "文件中的时间没有时区，已按你的时区读取。",
    "own_day_start": "按文件中的设置，每天从 {clock} 开始。",
    "no_day_start": "文件没有说明每天从几点开始，已按 {clock} 计算。",
    "habits_heading": "你的学习习惯",
    "first_ratings": "{0} 的新卡片你第一次见就会。",
    "passes": "记得旧卡片时，你最常选“{0}”（{1}）。",
    "retries": "忘记一张旧卡片后，你下一次答对的概率是 {0}。",
    "pace": "复习一张卡片约需 {0} 秒，忘记时约需 {1} 秒。",
    "first_ratings_before": "（此前为 {0}）",
    "passes_before": "（此前为“{0}”，{1}）",
    "retries_before": "（此前为 {0}）",
    "pace_before": "（此前为 {0} 秒和 {1} 秒）",
    "ratings": "重来|困难|良好|简单",
    "first_rating_row": "新卡片的首次评分",
    "review_rating_row": "记得时的评分",
    "cost_rows": "秒数：新卡片|秒数：复习|秒数：忘记后重学",
    "blended": "复习次数较少的项目会向一般学习者的数值靠拢。全部数值见 `simulator-config.json`。",
    "weights_heading": "你的记忆",
    "adopted": (
        "**已采用新的 FSRS 参数**。参数决定每张卡片何时再次出现。新参数由你较早的复习拟合而来，"
        "对最近 {held_out:,} 次复习的预测比旧参数更准（误差从 {before:.4f} 降到 {after:.4f}）。"
        "没有卡片被重置。如需恢复，请运行 `canvas-daemon optimize --undo`。"
    ),
    "no_better": (
        "**保留了原有的 FSRS 参数**。参数决定每张卡片何时再次出现。新拟合的参数对最近 "
        "{held_out:,} 次复习的预测并不更准（误差 {after:.4f}，现为 {before:.4f}）。"
    ),
    "too_few": (
        "**保留了原有的 FSRS 参数**。拟合新参数需要 {needed:,} 次隔天以上的复习，"
        "你目前有 {reviews:,} 次。"
    ),
    "failed": "**保留了原有的 FSRS 参数**。这些复习无法拟合出新参数，复习增多后通常就可以了。",
    "overtaken": (
        "**本次拟合未被采用**。拟合期间 FSRS 参数或导入的复习发生了变化。"
        "如需重新拟合，请运行 `canvas-daemon optimize`。"
    ),
    "undone": (
        "**你撤销了上一次更改，因此保留了原有的 FSRS 参数**。新拟合的参数对最近 {held_out:,} "
        "次复习的预测更准（误差 {after:.4f}，现为 {before:.4f}）。"
        "如需采用，请运行 `canvas-daemon optimize`。"
    ),
    "working": "正在拟合你的 FSRS 参数，结果和预测稍后会显示在这里。",
    "weights_changed": "FSRS 参数已于 {date} 更改",
    "went_back": "你撤销了上一次更改，参数已恢复到更改之前。",
    "forecast_heading": "未来 {days} 天",
    "own_deck": "以下模拟基于仓库中的 {cards:,} 张卡片，假设不再添加。",
    "example_deck": "仓库中还没有卡片，以下以 {cards:,} 张新卡片为例进行模拟。",
    "retention": "*期望记忆保留率*是卡片再次出现时你仍记得它的概率。数值越高，复习越多。",
    "columns": "期望记忆保留率|每天复习次数|每天分钟数|平均记住的卡片|期末记住的卡片",
    "yours": "{retention}（当前）",
    "keep": "**建议保持 {best}**。其他设置在时间与记忆的取舍上都没有明显优势。",
    "no_effect": "**建议保持 {best}**。在你的卡片、触发器和限额下，这项设置没有影响。",
    "less_time": "**建议试试 {best}**。与 {own} 相比，用时少 {time:.0%}，平均少记 {memory:.1%}。",
    "more_memory": "**建议试试 {best}**。与 {own} 相比，平均多记 {memory:.1%}，用时多 {time:.0%}。",
    "better_both": "**建议试试 {best}**。与 {own} 相比，用时少 {time:.0%}，平均多记 {memory:.1%}。",
    "how_to_change": "如需更改，请在 `config.yaml` 中把 `fsrs.desired_retention` 设为 {value:g}。",
    "rule": "这条建议的前提是：多记住 1%，最多值得多花 {worth}% 的时间。",
    "over_limit": "按 {own} 计算，其中 {days} 天会有卡片因每日限额而顺延。",
    "minutes_chart": "各保留率下每天的分钟数（周平均）",
    "remembered_chart": "各保留率下记住的卡片数",
    "days_axis": "距今天数",
    "space": "",
}

WORDING: dict[Language, dict[str, str]] = {"en": _ENGLISH, "zh": _CHINESE}
