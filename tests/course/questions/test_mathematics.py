"""Formulas in a question become MathML, which needs no script, and other text stays text."""

import pytest
from platform_readers import parsed, words

from repcv_exercises.questions.markup import parser, to_html, with_dollars

MATHML = "{http://www.w3.org/1998/Math/MathML}"


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("So $h^2$.", "inline"),
        (r"So 10\( h^2 \)5.", "inline"),
        ("| a |\n| - |\n| $h^2$ |", "inline"),
        ("So $$h^2$$.", "block"),
        ("So:\n\n$$\nh^2\n$$", "block"),
        ("So:\n\\[\nh^2\n\\]\nas before.", "block"),
    ],
)
def test_every_way_to_write_a_formula(text, display):
    [math] = parsed(to_html(text)).iter(f"{MATHML}math")
    assert math.get("display") == display
    assert [part.text for part in math.find(f".//{MATHML}msup")] == ["h", "2"]


def test_an_option_on_a_page_can_hold_a_formula():
    assert "<msup>" in parser().renderInline(r"\(h^2\)")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("$a*b*c < d$", "a*b*c<d"),
        (r"$\text{<b>&}$", "<b>&"),
        ("$5 or $10", "$5 or $10"),
        (r"\$5/\$10", "$5/$10"),
        (r"`\(a\) $b$`", r"\(a\) $b$"),
        ("```\n\\[a\\] $b$\n```", r"\[a\] $b$"),
        ("Unfinished: $a<b^$", "Unfinished: a<b^"),
    ],
)
def test_no_sign_is_lost(text, shown):
    assert words(to_html(text)) == shown


def test_a_notebooks_markdown_needs_dollars():
    assert with_dollars(r"\(a\), \[b \\[2pt] c\], `\(d\)`") == r"$a$, $$b \\[2pt] c$$, `\(d\)`"
