"""The picture that opens the book."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from repcv_book.idea import simulate, story
from repcv_book.idea_picture import N_FOLDS, Picture
from sklearn.metrics import mean_squared_error

import repcv_lite as rcv


@pytest.fixture(scope="module")
def studies():
    return simulate()


def test_a_dot_is_the_mean_of_the_scores_of_the_folds_that_are_drawn(studies):
    steps = list(story(studies))
    picture = Picture(studies, [step.moment for step in steps])
    (step,) = (step for step in steps if step.action == "Average the scores")
    shown = [mark for mark in picture.panel(step.moment).marks if mark.opacity]

    def across(label):
        return np.concatenate([mark.rows[:, 0] for mark in shown if mark.label == label])

    fold = np.searchsorted(across("fold"), across("individual")) - 1
    study = rcv.simulate_study(100, n_markers=100)
    scores = []
    for held_out in (fold == k for k in range(N_FOLDS)):
        model = rcv.GBLUP().fit(study.X[~held_out], study.y[~held_out])
        scores.append(mean_squared_error(study.y[held_out], model.predict(study.X[held_out])))
    np.testing.assert_allclose(across("score"), scores, rtol=1e-5)
    np.testing.assert_allclose(across("estimate"), np.mean(scores), rtol=1e-5)
    assert f"{np.mean(scores):.2f}" in step.sentence


def test_the_second_cloud_lands_elsewhere(studies):
    first, second = (study.estimates for study in studies[:2])
    assert abs(first.mean() - second.mean()) > np.ptp(first)


def test_each_step_shows_the_folds_that_it_names_and_whose_they_are(studies):
    steps = list(story(studies))
    picture = Picture(studies, [step.moment for step in steps])
    for _, moment, sentence in steps:
        labels = [label.text for label in picture.labels(moment)]
        assert {f"Fold {k}" for k in re.findall(r"fold (\d)", sentence)} <= set(labels)
        assert any(f"individuals of study {moment.study + 1}" in label for label in labels)
        shown = [mark for mark in picture.panel(moment).marks if mark.opacity]
        assert moment.has_axis == any(mark.label in ("score", "estimate") for mark in shown)
    assert len({mark.colour for mark in shown if mark.label == "estimate"}) == len(studies)


@pytest.mark.slow
@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_reader_steps_through_it_on_one_screen_of_a_phone(browser, built_book, studies, motion):
    page = browser.new_page(viewport={"width": 375, "height": 667}, reduced_motion=motion)
    page.goto((built_book / "book/index.html").as_uri())
    root, button = page.locator(".idea"), page.locator(".idea-next")
    first, *later = story(studies)
    expect(root.get_by_role("status")).to_have_text(first.sentence)
    expect(root.get_by_text("Prediction error")).to_have_count(0)
    press = "b => { b.click(); return b.closest('.idea').getAnimations({subtree: true}).length }"
    heights = set()
    for step in later:
        expect(button).to_have_text(step.action)
        assert (button.evaluate(press) > 0) == (motion != "reduce")
        expect(root.get_by_role("status")).to_have_text(step.sentence)
        heights.add(root.evaluate("root => root.offsetHeight"))
    expect(root.get_by_text("Prediction error")).to_be_visible()
    assert len(heights) == 1  # So the button stays under the thumb.
    assert heights.pop() < 620
    root.get_by_role("button", name="Back").press("Enter")
    expect(root.get_by_role("status")).to_have_text(later[-2].sentence)
    page.close()
