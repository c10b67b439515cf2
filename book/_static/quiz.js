// Controls for the quick checks. Every number, interval, pattern and message comes from Python:
// see book/_ext/repcv_book/quiz.py.
const repcvQuiz = (() => {
  "use strict";

  const keyOf = (id) => `repcv-practice:${id}`;
  const isOption = (field) => ["radio", "checkbox"].includes(field.type);
  const plain = (text) => ({ html: `<p>${text}</p>` });

  // `turns` counts the presses of New numbers, and `entries` has one value for each field.
  // `right` is the verdict on those entries, and `done` says that some answer was once right.
  function recall(id, version) {
    const blank = { version: 1, turns: 0, entries: [], checked: false, right: false, done: false };
    const saved = { ...blank, ...repcvMemory.get(keyOf(id)) };
    if (saved.version === version) return saved;
    // The question has changed since. What was typed stays, but no tick and no verdict.
    const entries = saved.entries.filter((entry) => typeof entry === "string");
    return { ...blank, version, entries, done: saved.done };
  }

  function standing(id, version) {
    const { right, done } = recall(id, version);
    return right ? "right" : done ? "before" : "";
  }

  // The same steps as read_number() and Number.capture() in Python.
  function lookUpNumber({ reading, wants, replies, unknown }, variant, text) {
    const found = [...text.replace(RegExp(reading.asides, "g"), "").matchAll(reading.number)];
    if (found.length > 1) return plain(reading.several);
    if (!found.length || text.match(reading.changesIt)) return plain(reading.notANumber);
    const [[, minus, digits]] = found;
    const value = Number(digits.replace(",", ".")) * (minus ? -1 : 1);
    const interval = variant.intervals.find(([low, high]) => low <= value && value <= high);
    const { correct, html } = interval ? replies[interval[2]] : unknown;
    if (correct && wants.whole && Math.abs(value - Math.round(value)) > reading.exactly) return plain(reading.notWhole);
    if (correct && !wants.percent && text.match(reading.percent)) return plain(reading.notPercent);
    return { correct, html: `${html}<p><em>${reading.readAs.replace(/{.*}/, value)}</em></p>` };
  }

  function lookUp(data, variant, text) {
    if (!text) return data.blank;
    if (variant.options) return variant.options[text];
    if (variant.overclaims) {
      const wrong = Object.entries(variant.overclaims).filter(([letter, wanted]) => text.includes(letter) !== wanted);
      return data.replies[variant.misjudged[wrong.length]];
    }
    return lookUpNumber(data, variant, text.toLowerCase());
  }

  function setUp(form) {
    const data = JSON.parse(form.querySelector("script").textContent);
    const [id, version] = [form.dataset.question, Number(form.dataset.version)];
    const [body, feedback, hints, solution] = ["body", "feedback", "hints", "solution"].map(
      (part) => form.querySelector(`.quiz-${part}`),
    );
    const button = (action) => form.querySelector(`[data-action=${action}]`);
    const fields = () => [...body.querySelectorAll("input, textarea")];
    const reply = () => lookUp(data, data.variants[current], new FormData(form).getAll("answer").join("").trim());
    const save = (changes) => repcvMemory.set(keyOf(id), { ...recall(id, version), ...changes });
    let current = 0;
    let said = "";

    function say({ html, correct }) {
      const label = { true: "✓ Correct", false: "✗ Not yet" }[correct];
      const message = label ? `<p><strong>${label}</strong></p>${html}` : html;
      feedback.dataset.correct = correct ?? "";
      if (message !== said) feedback.innerHTML = said = message; // Each change is read aloud.
    }

    function showHints(count) {
      if (!count) hints.innerHTML = "";
      else hints.insertAdjacentHTML("beforeend", data.hints[count - 1]);
      hints.dataset.count = count;
      button("hint")?.toggleAttribute("disabled", count === data.hints.length);
    }

    function showSolution(open) {
      solution.innerHTML = open ? data.variants[current].solution : "";
      button("solution").textContent = button("solution").textContent.replace(/^\w+/, open ? "Hide" : "Show");
    }

    function draw() {
      const { turns, entries, checked } = recall(id, version);
      if (turns % data.variants.length !== current) {
        current = turns % data.variants.length;
        body.innerHTML = data.variants[current].body;
        showHints(0);
        showSolution(false);
      }
      fields().forEach((field, i) => {
        if (isOption(field)) field.checked = entries[i] === true;
        else if (field.value !== (entries[i] ?? "")) field.value = entries[i] ?? "";
      });
      const fresh = turns > 0 && !entries.length;
      const note = fresh ? plain(`This is version ${current + 1} of ${data.variants.length}.`) : { html: "" };
      say(checked ? reply() : note);
      form.dataset.standing = standing(id, version);
    }

    function enter(checked) {
      const entries = fields().map((field) => (isOption(field) ? field.checked : field.value));
      const right = checked && reply().correct === true;
      save({ entries, checked, right, done: right || recall(id, version).done });
    }

    const actions = {
      hint: () => showHints(Number(hints.dataset.count ?? 0) + 1),
      solution: () => showSolution(!solution.hasChildNodes()),
      next() {
        const written = body.querySelector("textarea")?.value.trim();
        if (written && !confirm("New numbers will erase what you have written. Go on?")) return;
        save({ turns: recall(id, version).turns + 1, entries: [], checked: false, right: false });
      },
    };

    form.addEventListener("click", (event) => actions[event.target.closest("button")?.dataset.action]?.());
    form.addEventListener("input", () => enter(false)); // A verdict must not outlive its answer.
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      enter(true);
    });
    repcvMemory.watch(draw);
    if (recall(id, version).checked) enter(true); // The verdict is judged afresh, never trusted.
    form.classList.add("quiz-ready"); // Only now do the fields show, so no early answer is lost.
  }

  addEventListener("DOMContentLoaded", () => document.querySelectorAll(".quiz-question").forEach(setUp));
  return { standing, forget: (id) => repcvMemory.set(keyOf(id), null) }; // for practice.js
})();
