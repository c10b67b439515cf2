// Shows the sections of the slides page one at a time.
addEventListener("DOMContentLoaded", () => {
  const start = document.querySelector(".slides-start");
  if (!start) return;
  const slides = [...start.parentElement.querySelectorAll(":scope > section")];
  const [present, resume] = start.querySelectorAll(":scope > button");
  const STEPS = {
    ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, Enter: 1, End: Infinity,
    ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Backspace: -1, Home: -Infinity, Escape: 0,
  };
  let current = Number(localStorage.getItem("repcv-slide"));
  let presenting = false;

  function show(index, presented) {
    current = Math.max(0, Math.min(slides.length - 1, index));
    presenting = presented;
    localStorage.setItem("repcv-slide", current);
    slides.forEach((slide, i) => slide.classList.toggle("presented", presenting && i === current));
    document.body.classList.toggle("presenting", presenting);
    resume.hidden = current === 0;
    resume.textContent = `Resume at slide ${current + 1}`;
    // Otherwise the focus stays on the button that was last clicked, and Enter presses it again.
    if (presenting) slides[current].focus({ preventScroll: true });
  }

  function press(key) {
    show(current + STEPS[key], key !== "Escape");
    if (!presenting) (resume.hidden ? present : resume).focus();
  }

  for (const slide of slides) slide.tabIndex = -1;
  show(current, false);
  present.addEventListener("click", () => show(0, true));
  resume.addEventListener("click", () => show(current, true));
  for (const button of start.querySelectorAll("[data-key]")) {
    button.addEventListener("click", () => press(button.dataset.key));
  }
  // Capturing comes before the theme, which turns the page on an arrow key.
  addEventListener("keydown", (event) => {
    if (!presenting || !(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.closest(".slides-controls") && ["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    press(event.key);
  }, true);

  // A swipe to the right goes back, and so does a click or tap on the left third.
  let downAt = 0;
  addEventListener("pointerdown", (event) => (downAt = event.clientX));
  addEventListener("pointerup", (event) => {
    if (!event.target.closest(".presented") || event.button !== 0) return;
    const swipe = event.clientX - downAt;
    const back = Math.abs(swipe) > 40 ? swipe > 0 : event.clientX < innerWidth / 3;
    press(back ? "ArrowLeft" : "ArrowRight");
  });
});
