// The bot's forms. One takes the place of the box, so that the grid stays in sight while it is filled in.

import { act, on } from "./connection.js";
import { $, el } from "./dom.js";

const dialog = $("form");
let shown = null;
let refused = null;

on("form", (form) => {
  shown = form;
  // A form that outlived a restart is refused, and what was typed comes back when it is opened again.
  const typed = refused?.form === form.id ? refused.values : {};
  refused = null;
  $("form-title").textContent = form.title;
  $("fields").replaceChildren(...form.boxes.map((box) => {
    const { id: name, placeholder, required, shortest: minlength, longest: maxlength } = box;
    const field = el(box.long ? "textarea" : "input", { name, placeholder, required, minlength, maxlength });
    field.value = typed[name] ?? box.text;
    return el("label", {}, box.label, box.description && el("small", {}, box.description), field);
  }));
  dialog.show();
});

on("refused", ({ action }) => {
  if (action.type === "submit") refused = action;
});

function close() {
  dialog.close();
  $("box").focus();
}

$("cancel").onclick = close;
dialog.onkeydown = (event) => {
  if (event.key === "Escape") close();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
};
dialog.onsubmit = (event) => {
  event.preventDefault();
  act({ type: "submit", form: shown.id, values: Object.fromEntries(new FormData(event.target)) });
  close();
};
