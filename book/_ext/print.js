// Turns Sphinx's single page into a book for print, and the slides into an instructor's copy.
// See print_pdf.py.

const CHAPTERS = ".toctree-wrapper > section";

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function titleOf(heading) {
  const copy = heading.cloneNode(true);
  copy.querySelectorAll("msqrt").forEach((root) => root.prepend("√")); // It is drawn, not written.
  return copy.textContent.replace(/#$/, "");
}

// Ids are unique only within a chapter, so each gets its chapter's name in front.
// Sphinx marks a chapter with an empty element before it, which would print a page early.
function nameIdsByChapter() {
  for (const chapter of document.querySelectorAll(CHAPTERS)) {
    const marker = chapter.previousElementSibling;
    const name = marker.id;
    marker.remove();
    for (const element of [chapter, ...chapter.querySelectorAll("[id]")]) {
      element.id = `${name}#${element.id}`;
    }
    chapter.querySelector("h2").id = name;
    for (const link of chapter.querySelectorAll("a[href^='#']:not([href^='#document-'])")) {
      link.setAttribute("href", `#${name}${link.getAttribute("href")}`);
    }
  }
}

// The answers go at the back, where they spoil no question.
function addAnswers() {
  const chapters = [...document.querySelectorAll(`${CHAPTERS}:has(.quiz-question)`)];
  const answers = append([...document.querySelectorAll(".toctree-wrapper")].at(-1), "section");
  append(answers, "h2", { id: "answers", textContent: "Answers to the quick checks" });
  for (const chapter of chapters) {
    append(answers, "h3", { textContent: titleOf(chapter.querySelector("h2")) });
    for (const question of chapter.querySelectorAll(".quiz-question")) {
      question.querySelector("[data-action=solution]").click();
      const answer = append(answers, "div", { className: "print-answer" });
      append(answer, "b", { textContent: question.querySelector("legend").textContent });
      answer.append(...question.querySelector(".quiz-solution").childNodes);
    }
  }
}

function addContents() {
  const contents = Object.assign(document.createElement("nav"), { className: "print-contents" });
  append(contents, "h2", { textContent: "Contents" });
  for (const chapter of document.querySelectorAll(CHAPTERS)) {
    const href = `#${chapter.querySelector("h2").id}`;
    append(append(contents, "a", { href, textContent: titleOf(chapter.querySelector("h2")) }), "span");
  }
  document.querySelector(".toctree-wrapper").before(contents);
}

// A link to what is not printed becomes text. The rest get plain ids, which a PDF keeps as they are.
function settleLinks() {
  const links = [...document.querySelectorAll("article a[href]:not([href^=http])")];
  const targets = links.map((link) => document.getElementById(link.getAttribute("href").slice(1)));
  links.forEach((link, i) => {
    if (!targets[i]) return link.replaceWith(...link.childNodes);
    targets[i].id = `place-${targets.indexOf(targets[i])}`;
    link.href = `#${targets[i].id}`;
  });
}

// On paper nothing can be unfolded. So the only code left out is that whose output stands for it.
function unfold() {
  for (const fold of document.querySelectorAll("article details")) {
    if (fold.matches(".hide.above-input:has(~ .cell_output)")) fold.remove();
    else fold.open = true;
  }
}

function prepareForPrint(lessonOnly) {
  nameIdsByChapter();
  const [, ...laterParts] = document.querySelectorAll(".toctree-wrapper");
  if (lessonOnly) laterParts.forEach((part) => part.remove());
  document.querySelector("section:has(> .slides-start)")?.remove();
  addAnswers();
  addContents();
  settleLinks();
  unfold();
  document.querySelectorAll("img").forEach((image) => (image.loading = "eager"));
}

function putNotesUnderSlides() {
  document.body.classList.add("print-notes");
  for (const notes of document.querySelectorAll(".slides-start ~ section .notes")) {
    notes.closest(".slides-start ~ section").after(notes);
  }
}

function headings() {
  const all = [...document.querySelectorAll("h1, h2, h3, h4, h5, h6")];
  return all.filter((heading) => heading.checkVisibility()).map(titleOf);
}

function numberContents(pages) {
  for (const link of document.querySelectorAll(".print-contents a")) {
    link.lastChild.textContent = pages[link.hash.slice(1)];
  }
}
