// Steps through the opening picture. Its scenes and words come from book/_ext/repcv_book/idea.py.
addEventListener("DOMContentLoaded", async () => {
  const root = document.querySelector(".idea");
  if (!root) return;
  const { add, drawPlot, makeRoom, unpack } = window.explorers;
  const FRAME = { height: 370, left: 0, right: 0, top: 0, bottom: 44 };
  const steps = await unpack(root.querySelector("script").textContent);
  const [picture, back, next, count] = ["picture", "back", "next", "count"].map((part) =>
    root.querySelector(`.idea-${part}`),
  );
  const sentence = root.querySelector(".explorer-sentence");
  let current = 0;

  // Each mark slides from its place in the step before. Causes move first, then their effects.
  function animate({ svg, x, y }, before, after) {
    const groups = svg.querySelectorAll("g[data-label]");
    let start = 0;
    for (const labels of [["fold", "individual"], ["score", "thread"], ["row", "estimate"]]) {
      const changed = [...after.keys()].filter(
        (i) => labels.includes(after[i].label) && JSON.stringify(after[i]) !== JSON.stringify(before[i]),
      );
      changed.forEach((i, turn) => {
        const [old, mark] = [before[i], after[i]];
        const delay = start + (turn / changed.length) * (labels.includes("estimate") ? 900 : 200);
        const timing = { duration: 650, delay, easing: "ease-in-out", fill: "backwards" };
        if (mark.kind === "segments") {
          groups[i].animate({ opacity: [0, 1] }, { ...timing, delay: delay + 400 });
          return;
        }
        [...groups[i].children].forEach((path, row) => {
          const dx = x(old.columns[0][row]) - x(mark.columns[0][row]);
          const dy = y(old.columns[1][row]) - y(mark.columns[1][row]);
          const from = { transform: `translate(${dx}px, ${dy}px)`, fillOpacity: old.opacity };
          path.animate([from, { transform: "none", fillOpacity: mark.opacity }], timing);
        });
      });
      if (changed.some((i) => after[i].label !== "fold")) start += 600;
    }
  }

  function draw() {
    const { panels, labels, sentences, axis } = steps[current];
    const width = picture.clientWidth;
    picture.replaceChildren();
    const plot = drawPlot(picture, width, panels[0], 0, FRAME);
    if (!axis) plot.svg.querySelector(".explorer-axes").remove();
    for (const [x, y, text, centred] of labels) {
      const place = { x: plot.x(x), y: plot.y(y), dy: "0.35em" };
      add(plot.svg, "text", { class: "idea-label", "text-anchor": centred ? "middle" : "start", ...place }, text);
    }
    if (sentence.textContent !== sentences[0]) sentence.textContent = sentences[0];
    next.textContent = steps[(current + 1) % steps.length].action;
    back.ariaDisabled = current === 0; // A disabled button would lose the keyboard's focus.
    count.textContent = `${current + 1}/${steps.length}`;
    return plot;
  }

  function go(step) {
    const before = steps[current].panels[0].marks;
    const moving = step > current && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    current = step;
    const plot = draw();
    if (moving) animate(plot, before, steps[current].panels[0].marks);
  }

  function fit() {
    makeRoom(sentence, steps.map((step) => step.sentences[0]));
    draw();
  }

  root.querySelector(".explorer-live").hidden = false;
  root.classList.add("explorer-ready");
  fit();
  next.addEventListener("click", () => go((current + 1) % steps.length));
  back.addEventListener("click", () => go(Math.max(current - 1, 0)));
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(next.parentElement);
});
