// Anything that scrolls sideways must be reachable by keyboard.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  for (const box of document.querySelectorAll("article :is(pre, div.math, div.math mjx-container, .output, .sig)")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
  // The bibliography is marked as a list, but its entries are not marked as items.
  for (const entry of document.querySelectorAll(".citation-list > .citation")) entry.role = "listitem";
  // The checklist's boxes are for ticking.
  for (const box of document.querySelectorAll(".task-list-item-checkbox")) {
    box.disabled = false;
    box.setAttribute("aria-label", box.parentElement.textContent.trim());
  }
});

// On a phone the contents are a drawer, which the theme leaves over the section that was tapped.
addEventListener("click", (event) => event.target.closest("dialog a[href]")?.closest("dialog").close(), true);

// Sphinx takes a search's excerpts from the whole page, with its menus, buttons and controls.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const FURNITURE = ".headerlink, script, style, button, [hidden], .hide > summary, .explorer, .quiz, .tag_check";
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const element of page.querySelectorAll(`article :is(${FURNITURE})`)) element.remove();
    const place = page.getElementById(anchor.slice(1)) ?? page.querySelector("article");
    return place.textContent;
  };
});

// From disk, a browser shows a linked notebook as raw JSON, and lets no script fetch it.
// So each notebook has a script beside it, which hands its text to this function.
function saveNotebook(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href$='.ipynb']:not([href^=http])");
  if (!link) return;
  event.preventDefault();
  const script = Object.assign(document.createElement("script"), { src: `${link.href}.js` });
  document.head.append(script);
});
