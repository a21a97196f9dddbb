"""Draws docs/speed.png from the table of systems in docs/speed.md. It needs matplotlib."""

from pathlib import Path

from matplotlib import pyplot
from matplotlib.ticker import StrMethodFormatter

DOCS_DIRECTORY = Path(__file__).parent.parent / "docs"

if __name__ == "__main__":
    section = (
        (DOCS_DIRECTORY / "speed.md").read_text().split("## Accuracy against speed")[1].split("\n## ")[0]
    )
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]
    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    for name, gold_data, score, speed in rows:
        point = float(speed.replace(",", "")), float(score)
        label, marker, colour, y_offset = name.replace("`", ""), "o", "tab:blue", 7
        if gold_data != "none":
            label, marker, colour, y_offset = f"{label}, on {gold_data}", "s", "tab:gray", -14
        axes.plot(*point, marker, color=colour)
        axes.annotate(label, point, xytext=(0, y_offset), textcoords="offset points", ha="center", size=9)
    axes.set(xscale="log", xlabel="words a second, on one core", ylabel="F1 on GENIA's development split")
    axes.set_xticks([2000, 5000, 10000, 20000, 50000])
    axes.minorticks_off()
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.margins(0.15)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS_DIRECTORY / "speed.png", dpi=100)
