import random
import re

from project import PLAN

from recursive_gate.documents.shortening import is_shortened, limit_diff_lines, limit_diff_width, lines_cut


def words(line):
    return set(re.findall(r"<\w+>", line))


def test_a_shortened_line_never_seems_to_lose_a_word_that_it_kept():
    dice = random.Random(12)
    for _ in range(100):
        old = [f"<w{number}>" for number in range(dice.randrange(1, 900))]
        new = list(old)
        for edit in range(dice.choice((1, 2, 60))):
            at = dice.randrange(len(new) + 1)
            new[at : at + dice.choice((0, 1, 90))] = [f"<n{edit}x{n}>" for n in range(dice.choice((1, 3, 200)))]
        whole = ["-" + " ".join(old), "+Another line", "+" + " ".join(new)]
        before, _, after = shown = limit_diff_width(whole, 2000)
        assert max(map(len, shown)) < 2100
        assert is_shortened(shown) == (shown != whole)
        assert next(word for word in new if word not in old)[1:-1] in after or not words(before) <= set(new)
        assert not [word for word in words(before) & set(new) if word[1:-1] + ">" not in after]


def test_a_replacement_that_is_too_long_keeps_both_sides_and_says_what_is_missing():
    diff = ["@@ -1,500 +1,500 @@", *["-old"] * 500, *["+new"] * 500]
    cut = limit_diff_lines(diff, 400)
    assert (len(cut), cut.count("-old"), cut.count("+new"), lines_cut(cut)) == (400, 199, 199, 602)
    assert limit_diff_lines(diff, 1001) == diff and not is_shortened(diff)


def test_the_terminal_shows_each_edit_far_along_a_line(project):
    filler = " ".join(f"word{number}" for number in range(900))
    project.plan()
    project.lock(PLAN, f"R1 {filler} five tries {filler}\nR2 {filler} daily\n")
    project.commit()
    project.lock(PLAN, f"R1 {filler} fifty tries {filler}\nR2 {filler} never\n")
    for options in ((), ("--verbose",)):
        said = project.cli("check", *options, code=1).stdout
        assert re.findall("five|fifty|daily|never", said) == ["five", "daily", "fifty", "never"]
