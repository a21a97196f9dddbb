import html
import json
import os
import re
import shutil
import subprocess

import pytest

from spacy_nested_ds import render

MARKUP_LABEL = '"><img src=x></style>'
INSPECTION_SCRIPT = """<script>
const bars = [...document.querySelectorAll(".bar")];
const getTooltips = predicate =>
    bars.filter(bar => predicate(getComputedStyle(bar))).map(bar => bar.dataset.tip);
const result = {text: document.querySelector("p").textContent, imageCount: document.images.length};
result.visibleBefore = getTooltips(style => style.visibility == "visible");
result.tops = bars.map(bar => [bar.dataset.tip, bar.getBoundingClientRect().top]);
result.gaps = getTooltips(style => style.borderTopStyle == "dotted");
result.overflows = Math.max(...bars.map(bar => bar.getBoundingClientRect().right)) > innerWidth;
result.legend = [...document.querySelectorAll("label")].map(label => label.textContent);
document.querySelector("input").click();
result.visibleAfter = getTooltips(style => style.visibility == "visible");
document.body.textContent = JSON.stringify(result);
</script>"""


@pytest.fixture
def nlp(create_lexicon_pipeline):
    return create_lexicon_pipeline(
        ("IL-2", MARKUP_LABEL, "P<1>"), ("IL-2 gene", "DNA"), ("T cell", "cell"), ("B cell", "cell")
    )


def test_page_displays_in_jupyter_and_loads_no_resource(nlp):
    page = render(nlp("<script>IL-2</script>"))
    assert page._repr_html_() == page
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<img|<link|url\(", page)


def test_html_output_escapes_document_id(run_cli, write_term_table, write_jsonl, tmp_path):
    input_path = write_jsonl({"id": "<1>", "text": "IL-2"})
    run_cli("annotate", input_path, "--lexicon", write_term_table("IL-2"), "-o", tmp_path / "a.html")
    assert "<h2>&lt;1&gt;</h2>" in (tmp_path / "a.html").read_text()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="requires Chromium")
def test_page_renders_in_browser(nlp, tmp_path):
    text, page_path = "T and B cells <b>have</b> the IL-2 gene. " * 9, tmp_path / "a.html"
    page_path.write_text(render(nlp(text)) + INSPECTION_SCRIPT, encoding="utf-8")
    flags = ["--headless", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # Chromium does not start as root with its sandbox enabled.
        flags.append("--no-sandbox")
    command = ["chromium", *flags, f"--user-data-dir={tmp_path}", "--dump-dom", page_path.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    result = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
    inner, outer = f"IL-2\n{MARKUP_LABEL}, score 1.00, P<1>", "IL-2 gene\nDNA, score 1.00"
    assert (result["text"], result["imageCount"], result["overflows"]) == (text, 0, False)
    assert result["legend"] == [MARKUP_LABEL, "DNA", "cell"]
    assert set(result["gaps"]) == {"T cells\ncell, score 1.00"}
    tops = dict(reversed(result["tops"]))
    assert tops[inner] < tops[outer]
    assert set(result["visibleBefore"]) - set(result["visibleAfter"]) == {inner}
