"""`Start here.canvas`: how it all works, shown with nodes that never count as cards."""

from itertools import pairwise

from canvas_daemon.config.schema import Config
from canvas_daemon.formats.canvas.model import YELLOW, Canvas, Edge, Node
from canvas_daemon.formats.canvas.sizing import GRID, height_for
from canvas_daemon.study.ratings import Rating
from canvas_daemon.surfaces.canvas.review_canvas import legend_nodes
from canvas_daemon.surfaces.canvas.style import Style

_WIDTH = 380
_GAP = 60

# The introduction, then each step with its example.
_TEXT = {
    "en": (
        "# Start here\nStudy on your own canvases. Colour says how well you knew a card, "
        "and each card comes back in this folder shortly before you would forget it.\n\n"
        "Nothing on this canvas counts, and your own files are never changed.",
        (
            "### 1. Choose a canvas\nA canvas is studied when its path matches {include}, "
            "or a text node on it has the tag `#study`. Colours anywhere else are decoration.",
            "`#study`",
        ),
        (
            "### 2. Make cards\nColour any node. Or give it a back: put `?` on a line between "
            "front and back, write `front :: back`, or join a yellow node to it.",
            "What do mitochondria make?\n\n?\n\nATP",
        ),
        (
            "### 3. Review\nNew canvases arrive in this folder each day. Type under the question "
            "and your answer is graded, or colour it yourself. Your colour always wins.",
            "They make ATP",
        ),
    ),
    "zh": (
        "# 从这里开始\n"
        "在你自己的白板上学习。颜色表示你记得多牢，每张卡片会在你快要忘记时回到这个文件夹。\n\n"
        "这张白板上的内容不计入学习，你的文件也永远不会被改动。",
        (
            "### 1. 选择白板\n路径符合 {include}，或者某个文本节点带有 `#study` 标签的白板，"
            "就是学习白板。其他地方的颜色只是装饰。",
            "`#study`",
        ),
        (
            "### 2. 制作卡片\n给任意节点上色。也可以写出背面：在正反面之间单独写一行 `？`，"
            "写成 `正面：：背面`，或者连接一个黄色节点。",
            "线粒体产生什么？\n\n？\n\nATP",
        ),
        (
            "### 3. 复习\n每天都有新的白板出现在这个文件夹。在问题下面写答案，它会被自动评分；"
            "也可以自己上色。你的颜色永远优先。",
            "产生 ATP",
        ),
    ),
}


def start_here(config: Config) -> Canvas:
    style = Style.of(config)
    introduction, *steps = _TEXT[config.language]
    include = ", ".join(f"`{pattern}`" for pattern in config.study.include) or "`study.include`"
    texts = [text.replace("{include}", include) for text, _ in steps]
    nodes = list(legend_nodes(introduction, style, 3 * _WIDTH + 2 * _GAP))
    top = max(node.y + node.height for node in nodes) + _GAP
    height = max(height_for(text, _WIDTH) for text in texts)
    example_size = _WIDTH, max(height_for(example, _WIDTH) for _, example in steps)
    colours = ("", style.colours.get(Rating.GOOD, ""), YELLOW)
    for index, (text, (_, example), colour) in enumerate(zip(texts, steps, colours, strict=True)):
        x, below = index * (_WIDTH + _GAP), top + height + GRID
        nodes.append(Node(f"step_{index}", "text", x, top, _WIDTH, height, text=text))
        nodes.append(Node(f"example_{index}", "text", x, below, *example_size, colour, example))
    edges = (
        Edge(f"next_{one}", f"step_{one}", f"step_{other}", "right", "left")
        for one, other in pairwise(range(len(steps)))
    )
    return Canvas(tuple(nodes), tuple(edges))
