// What the reader has answered and guessed, kept in the browser. Pages draw from this alone,
// and draw again whenever it changes, so that all tabs and pages agree.
const repcvMemory = (() => {
  "use strict";

  const unsaved = new Map(); // A browser may refuse storage. The page then works on from here.
  const watchers = [];
  const notify = () => watchers.forEach((draw) => draw());

  function get(key) {
    if (unsaved.has(key)) return unsaved.get(key);
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  function set(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
    notify();
  }

  function watch(draw) {
    watchers.push(draw);
    draw();
  }

  addEventListener("storage", notify); // in another tab
  addEventListener("pageshow", notify); // on another page, before the reader came back
  return { get, set, watch, isRefused: () => unsaved.size > 0 };
})();
