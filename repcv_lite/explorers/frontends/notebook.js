// Runs once an explorer is on the screen, with `box` as its element. See notebook.py.
const all = (selector) => [...box.querySelectorAll(selector)];

// JupyterLab takes plain keys for commands: "00" restarts the kernel, and "dd" deletes the cell.
box.tabIndex = -1;
box.onkeydown = (event) => {
  const typed = event.key.length === 1 || (event.key === "Enter" && !event.shiftKey);
  if (typed && !event.ctrlKey && !event.metaKey) event.stopPropagation();
};

// ipywidgets has no way to set these.
function describe() {
  for (const sentence of all(".rcv-sentence")) sentence.setAttribute("role", "status");
  for (const image of all("img")) image.alt = "A plot, described below";
  for (const slider of all(".widget-slider")) {
    const number = slider.querySelector(".widget-readout");
    number.contentEditable = false; // It would take typing, and then ignore it.
    const handle = slider.querySelector(".noUi-handle, .ui-slider-handle"); // versions 8 and 7
    handle.setAttribute("role", "slider");
    handle.setAttribute("aria-label", slider.querySelector("label").textContent);
    handle.setAttribute("aria-valuetext", number.textContent);
  }
}

// Only the browser can tell that a control is ahead of the plots: Python may be busy, or gone.
let lastAnswer;
function compare() {
  const answer = box.querySelector("[data-settings]");
  if (!answer) return;
  if (answer !== lastAnswer) {
    box.classList.remove("rcv-behind");
    box.getBoundingClientRect(); // Restarts the wait before fading, so a smooth drag stays clear.
    lastAnswer = answer;
  }
  const shown = all(".widget-readout, select, input").map((item) => item.value ?? item.textContent);
  const settings = JSON.parse(answer.dataset.settings);
  box.classList.toggle("rcv-behind", settings.some((value, i) => value != shown[i])); // 0.9 == "0.90"
}

const refresh = () => (describe(), compare());
new MutationObserver(refresh).observe(box, { childList: true, subtree: true });
box.oninput = box.onchange = compare;
refresh();
