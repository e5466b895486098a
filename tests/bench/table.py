"""Results as a Markdown table."""

import operator
from dataclasses import dataclass

RELATIONS = {">=": operator.ge, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Goal:
    """The claim `measured relation bound`."""

    measured: float
    relation: str
    bound: float
    unit: str = "x"

    @property
    def met(self) -> bool:
        return RELATIONS[self.relation](self.measured, self.bound)

    def cells(self) -> list[str]:
        return [f"{self.measured:.2f}{self.unit}", f"{self.relation} {self.bound:g}{self.unit}",
                "yes" if self.met else "NO"]


@dataclass(frozen=True)
class Row:
    """rkit's own figure, what it is set beside, and the goal that follows from them. Any may be absent."""

    what: str
    figure: str = ""
    beside: str = ""
    goal: Goal | None = None

    @property
    def met(self) -> bool:
        return self.goal is None or self.goal.met

    def cells(self) -> list[str]:
        return [self.what, self.figure, self.beside, *(self.goal.cells() if self.goal else ["", "", ""])]


def render(rows: list[Row]) -> str:
    lines = [["what", "rkit", "beside", "result", "goal", "met"], *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
