"use strict";
for (const curve of document.currentScript.previousElementSibling.querySelectorAll(".curve")) {
  const buttons = [...curve.querySelectorAll("button")];
  const events = curve.querySelectorAll(".event");
  buttons.forEach((picked, place) => picked.addEventListener("click", () => {
    const opens = events[place].hidden;
    buttons.forEach((button, other) => {
      events[other].hidden = !(opens && other === place);
      button.setAttribute("aria-expanded", !events[other].hidden);
    });
  }));
}
