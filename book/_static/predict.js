// Controls for the Predict first boxes. Python has marked the right choice, written the answer
// and gathered the result below the box: see book/_ext/repcv_book/predict.py.
(() => {
  "use strict";

  const SKIPPED = "skipped"; // Otherwise a box remembers the place of the choice that was guessed.

  function element(tag, className, textContent = "") {
    return Object.assign(document.createElement(tag), { className, textContent });
  }

  function takeGuess(box, key) {
    const choices = box.querySelector(".predict-choices");
    const [items, right] = [[...choices.children], choices.querySelector(".predict-right")];
    const answer = [...box.querySelector(".predict-answer").children];
    const reply = Object.assign(element("div", "predict-reply"), { role: "status" });
    const again = element("button", "predict-again", "Forget my guess");
    const guessed = () => items[repcvMemory.get(key)];
    box.append(reply);

    const buttons = items.map((item, i) => {
      const button = element("button", "predict-choice");
      button.append(...item.firstElementChild.childNodes);
      item.replaceChildren(button);
      button.addEventListener("click", () => guessed() || repcvMemory.set(key, i)); // The first guess stands.
      return button;
    });
    again.addEventListener("click", () => {
      repcvMemory.set(key, null);
      buttons[0].focus();
    });

    let shown;
    repcvMemory.watch(() => {
      if (shown === guessed()) return; // Each change is read aloud.
      shown = guessed();
      const verdict = shown === right ? "✓ You guessed right." : `✗ The answer is “${right.textContent}”.`;
      reply.replaceChildren(...(shown ? [element("p", "predict-verdict", verdict), ...answer, again] : []));
      choices.classList.toggle("predict-guessed", Boolean(shown));
      items.forEach((item) => item.classList.toggle("predict-guess", item === shown));
      buttons.forEach((button) => (button.ariaDisabled = String(Boolean(shown))));
    });
    choices.classList.add("predict-ready");
  }

  function coverResult(result, key) {
    const cover = element("div", "predict-cover");
    const skip = element("button", "predict-choice", "Skip the guess");
    cover.append(element("p", "", "The result is here. Choose an answer above to see it."), skip);
    result.before(cover);
    const open = () => repcvMemory.get(key) === null && repcvMemory.set(key, SKIPPED);

    repcvMemory.watch(() => {
      cover.hidden = repcvMemory.get(key) !== null;
      result.hidden = cover.hidden ? false : "until-found"; // The browser's Find still looks inside.
    });
    skip.addEventListener("click", () => {
      open();
      result.tabIndex = -1; // The keyboard goes on from where the button was.
      result.focus({ preventScroll: true });
    });

    // Whoever is led into the result wants to see it: by Find, a link, or the book's search.
    function followLink() {
      const target = [...result.querySelectorAll("[id]")].find(({ id }) => `#${id}` === location.hash);
      if (!target) return;
      open();
      target.scrollIntoView();
    }
    followLink();
    addEventListener("hashchange", followLink);
    result.addEventListener("beforematch", open);
    if (searched.some((word) => result.textContent.toLowerCase().includes(word))) open();
  }

  // Sphinx's search leaves its words for the next page that is opened.
  function takeSearchWords() {
    try {
      const words = localStorage.getItem("sphinx_highlight_terms");
      localStorage.removeItem("sphinx_highlight_terms");
      return words ? words.split(" ") : [];
    } catch {
      return [];
    }
  }

  const searched = takeSearchWords();
  document.documentElement.classList.add("predict-loading"); // No glimpse while a slow page loads.
  addEventListener("DOMContentLoaded", () => {
    document.documentElement.classList.remove("predict-loading");
    for (const box of document.querySelectorAll(".admonition.predict")) {
      const key = `repcv-${box.id}`;
      takeGuess(box, key);
      if (box.nextElementSibling?.matches(".predict-result")) coverResult(box.nextElementSibling, key);
    }
  });
})();
