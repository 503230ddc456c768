"""The note that names a vault and the machine that serves it. Every sync tool carries Markdown."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
import yaml

from canvas_daemon.formats.markdown import escaped
from canvas_daemon.vault.layout import ABOUT

_FRONT_MATTER = re.compile(r"---\r?\n(.*?)\n---", re.DOTALL)

_TEXT = {
    "en": """\
canvas-daemon writes this folder, and nothing outside it. It runs on **{machine}**.

Only one machine publishes reviews; you can answer them on any device. To move the job to another
machine, run `canvas-daemon take-over` there.

| Here | Holds |
|---|---|
| `Today.md` | your day at a glance |
| `review_trigger_…` | the reviews that are waiting for you |
| `Archive/` | earlier reviews, which still count if you answer them |
| `Feedback/` | the results shown beside your answers |
| `Maps/` | your canvases, coloured by how well you remember them |
| `Inbox/` | where you drop an Anki export; what came of it appears in `Receipts/` |
| `Backup/` | your whole history: keep it |
""",
    "zh": """\
canvas-daemon 只写入这个文件夹，不改动其他任何内容。它运行在 **{machine}** 上。

只有一台电脑负责发布复习，你可以在任何设备上作答。
要换一台电脑，请在那台电脑上运行 `canvas-daemon take-over`。

| 位置 | 内容 |
|---|---|
| `Today.md` | 今日概览 |
| `review_trigger_…` | 等待你完成的复习 |
| `Archive/` | 以前的复习，现在作答仍然有效 |
| `Feedback/` | 显示在答案旁边的结果 |
| `Maps/` | 按记忆程度着色的白板 |
| `Inbox/` | 把 Anki 导出文件放在这里，结果会出现在 `Receipts/` |
| `Backup/` | 你的全部学习记录，请保留 |
""",
}


class About(msgspec.Struct, frozen=True):
    vault_id: Annotated[str, msgspec.Meta(pattern="^[0-9A-Za-z]+$")]
    machine: str
    machine_id: str
    state_id: str
    vault_path: str
    state_dir: str


def read_about(root: Path) -> About | None:
    try:
        found = _FRONT_MATTER.match((root / ABOUT).read_text("utf-8-sig"))
        return msgspec.convert(yaml.load(found[1], yaml.BaseLoader), About) if found else None
    except (OSError, ValueError, yaml.YAMLError):
        return None


def about_note(about: About, language: str) -> str:
    fields = yaml.safe_dump(msgspec.structs.asdict(about), allow_unicode=True, sort_keys=False)
    return f"---\n{fields}---\n" + _TEXT[language].format(machine=escaped(about.machine))
