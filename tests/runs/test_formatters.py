"""Real formatters keep the seal of generated and real documents. One changed word or character breaks it."""

import random
import re
import subprocess

import mdformat
import pytest
from markdown_it import MarkdownIt
from project import ROOT, TOOLS
from tools import absent

from recursive_gate.documents.outlines import keeps_seal
from recursive_gate.documents.parts import Parts
from recursive_gate.policy.layouts import bundled_layouts
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.settings import Settings

pytestmark = pytest.mark.slow

PRETTIER = TOOLS / "prettier/node_modules/.bin/prettier"
LOCATOR = Locator(Settings(layouts=bundled_layouts()))
WORDS = ["lock", "five", "tries", "owner", "mail", "never", "account", "caf\u00e9", "row_size", "queue"]
CODE = ["tries >= 5", "> limit", "* 2", "_private = rows[0]", "status: pending", "---", "a | b"]
TEMPLATES = {
    "docs/adr/0003-x.md": "# 3. Lockout\n\nDate: 2026-01-05\nStatus: Accepted\n\nDecision\n--------\n\n{}\n",
    "_bmad-output/implementation-artifacts/1-2-x.md": "# X\n\nStatus: done\n\n## Story\n\n{}\n\n## Notes\n\nNone.\n",
    "openspec/changes/archive/x/proposal.md": "## Why\n\n{}\n\n## Amendments\n\n* First _this_.\n* Then that.\n",
    ".planning/phases/01-x/01-01-SUMMARY.md": "---\ntags: [ 'a',b ]\n---\n# Summary\n\n{}\n",
}


def sentence(chance):
    styles = ["{}"] * 6 + ["*{}*", "_{}_", "__{}__", "`{}`", "[{}](a.md)", "{} <", "{} &", "#{}", "[{}]"]
    words = [chance.choice(styles).format(chance.choice(WORDS)) for _ in range(chance.randint(2, 18))]
    return f"The {' '.join(words)} ends."


def block(chance):
    kind = chance.choice(["paragraph", "list", "list", "table", "fence", "quote", "heading"])
    if kind == "list":
        marker = chance.choice(["*", "+", "- [ ]", "{}.", "{})"])
        return "\n".join(f"{marker.format(number)} {sentence(chance)}" for number in (1, 2, 3))
    if kind == "table":
        return f"Name|Rule\n--|:-:\n{chance.choice(WORDS)}|{sentence(chance)}"
    if kind == "fence":
        fence = chance.choice(["```", "~~~", "`````"])
        return "\n".join([fence, *chance.sample(CODE, 3), fence])
    return {"paragraph": "", "quote": "> ", "heading": "### "}[kind] + sentence(chance)


def generated_documents():
    chance = random.Random(21)
    documents = []
    for path, template in [*TEMPLATES.items()] * 6:
        body = "\n\nNext:\n\n".join(block(chance) for _ in range(5))
        documents.append((LOCATOR.locate(path).form, template.format(body)))
    return documents


def real_documents(tmp_path):
    documents = []
    for name in ("gsd", "bmad", "openspec", "spec-kit"):
        bundle = ROOT.parent / "shared" / "corpus" / f"{name}.bundle"
        if not bundle.exists():
            pytest.skip("the real histories are not in ../shared")
        clone = tmp_path / name
        subprocess.run(["git", "clone", "-q", bundle, clone], check=True)
        found = []
        for file in sorted(clone.rglob("*.md")):
            location = LOCATOR.locate(file.relative_to(clone).as_posix())
            if location and location.form and file.stat().st_size < 15_000:
                text = file.read_text(encoding="utf-8")
                if location.form.trigger.value != "never" and Parts(text, location.form).digest_text:
                    found.append((location.form, text))
        documents += random.Random(21).sample(found, min(5, len(found)))
    return documents


@pytest.fixture(scope="module", params=["generated", "real"])
def documents(request, tmp_path_factory):
    if request.param == "generated":
        return generated_documents()
    return real_documents(tmp_path_factory.mktemp("corpora"))


def with_mdformat(texts, tmp_path, wraps):
    options = {"wrap": 60 if wraps else "keep"}
    return [mdformat.text(text, extensions={"gfm", "frontmatter"}, options=options) for text in texts]


def with_prettier(texts, tmp_path, wraps):
    PRETTIER.exists() or absent("prettier is not installed")
    files = [tmp_path / f"{number}.md" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text, encoding="utf-8")
    # By default prettier also rewrites the code in a fence, which no seal allows.
    options = ["--embedded-language-formatting=off", f"--prose-wrap={'always' if wraps else 'preserve'}"]
    subprocess.run([PRETTIER, *options, "--write", *files], cwd=tmp_path, check=True, capture_output=True)
    return [file.read_text(encoding="utf-8") for file in files]


@pytest.mark.parametrize("wraps", [False, True])
@pytest.mark.parametrize("formatter", [with_mdformat, with_prettier])
def test_a_formatter_keeps_the_seal(documents, formatter, wraps, tmp_path):
    texts = [text for _, text in documents]
    formatted = formatter(texts, tmp_path, wraps)
    assert sum(old != new for old, new in zip(texts, formatted, strict=True)) > len(texts) / 2
    for (form, text), new in zip(documents, formatted, strict=True):
        assert keeps_seal(form, text, new), new


def places_to_edit(form, text):
    """The line and column of each visible word, and of each character of fenced code, in the sealed part."""
    parts = Parts(text, form)
    code_lines = set()
    for token in MarkdownIt().parse(text):
        if token.type == "fence":
            code_lines.update(range(token.map[0] + 1, token.map[1] - 1))

    words, characters = [], []
    for index, line in enumerate(parts.lines):
        if parts.sealed[index] != line:
            continue
        if index in code_lines:
            # A box or a check mark may change, and so may the space in a box.
            characters += [(index, match.start()) for match in re.finditer(r"[!-Z^-wy-}]", line)]
        else:
            words += [(index, match.start()) for match in re.finditer(r"(?<= )[a-z]{4,}", line)]
    return words, characters


def test_one_word_or_one_character_of_code_breaks_the_seal(documents, tmp_path):
    chance = random.Random(21)
    formatted = with_mdformat([text for _, text in documents], tmp_path, wraps=False)
    edited_code = 0
    for (form, text), new in zip(documents, formatted, strict=True):
        words, characters = places_to_edit(form, new)
        edits = [(*chance.choice(words), "q")]
        if characters:
            edits += [(*chance.choice(characters), ""), (*chance.choice(characters), "\u00a7")]
            edited_code += 1
        for index, column, replacement in edits:
            lines = new.split("\n")
            line = lines[index]
            lines[index] = line[:column] + replacement * 2 + line[column + 1 :]
            assert not keeps_seal(form, text, "\n".join(lines)), (line, lines[index])
    assert edited_code
