// Counts the right answers: at the top of a practice page, and beside the links to it.
// quiz.js asks the questions and keeps the answers.
(() => {
  "use strict";

  // `versions` has the version of each scored question, by its id.
  function count(versions) {
    const standings = Object.entries(versions).map(([id, version]) => repcvQuiz.standing(id, version));
    const [value, before] = ["right", "before"].map((kind) => standings.filter((s) => s === kind).length);
    const max = standings.length;
    return { value, max, text: `${value} of ${max} right${before ? `, and ${before} solved before` : ""}` };
  }

  function followPage(page) {
    const forms = [...page.querySelectorAll(".quiz-question")];
    const scored = forms.filter((form) => form.querySelector("[data-action=check]"));
    const versions = Object.fromEntries(scored.map(({ dataset }) => [dataset.question, Number(dataset.version)]));
    const panel = page.querySelector(".practice-progress");
    const [bar, status, again] = panel.querySelectorAll("progress, span, button");

    repcvMemory.watch(() => {
      const { value, max, text } = count(versions);
      Object.assign(bar, { max, value });
      const whole = `${text}.${repcvMemory.isRefused() ? " This browser will not remember them." : ""}`;
      if (status.textContent !== whole) status.textContent = whole; // Each change is read aloud.
    });
    again.addEventListener("click", () => {
      if (!confirm("Forget your answers to these questions, here and in the chapters?")) return;
      forms.forEach((form) => repcvQuiz.forget(form.dataset.question));
      location.reload();
    });
    panel.hidden = false;
  }

  function followLink(link, versions) {
    const label = Object.assign(document.createElement("span"), { className: "practice-count" });
    link.after(label);
    repcvMemory.watch(() => (label.textContent = count(versions).text));
  }

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll(".practice").forEach(followPage);
    const pages = JSON.parse(document.getElementById("practice-pages")?.textContent ?? "{}");
    for (const [address, versions] of Object.entries(pages)) {
      document.querySelectorAll(`article a[href="${address}"]`).forEach((link) => followLink(link, versions));
    }
  });
})();
