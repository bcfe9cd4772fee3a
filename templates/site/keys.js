
// A key only moves the focus. Nothing is answered without Enter.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=radio])")) {
    if (event.key == "Escape") event.target.blur();
    return;
  }
  const stops = [...document.querySelectorAll("[data-stop]")];
  const step = { j: 1, k: -1 }[event.key];
  const target = step
    ? stops[Math.max(0, stops.indexOf(document.activeElement) + step)]
    : [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key == event.key);
  if (target) {
    event.preventDefault();
    target.focus();
  }
});
for (const hint of document.querySelectorAll(".keys")) hint.hidden = false;
