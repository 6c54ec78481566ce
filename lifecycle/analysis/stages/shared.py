"""What is the same on both frameworks' maps."""

from lifecycle.analysis.stages import signs
from lifecycle.analysis.stages.entry import Fact, Stage
from lifecycle.core.text import Text

HTTP = Text("The HTTP client, inside the model", "HTTP 客户端，在模型之内")


def provider(*, row: int, mark: int) -> Stage:
    return Stage(
        id="provider",
        column="middle",
        row=row,
        owner="provider",
        layer=Text("The network", "网络"),
        shared_code=True,
        title=Text("DeepSeek", "DeepSeek"),
        facts=(
            Fact(mark, Text("Is sent the whole history", "每次都收到完整历史"), signs.history_goes_in_front),
        ),
        endings=Text(
            "It can refuse, stall, or stop at any byte.", "它可能拒绝、停滞，或在任意一个字节处中止。"
        ),
    )
