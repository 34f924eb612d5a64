// Everything at the foot of the page: the box for messages and commands, the bot's forms, and the status line.
// The demo, not the page, reads a command and offers its completions.

import { $, el } from "./dom.js";
import { tr } from "./language.js";
import { act, currentChannel, me, messagesIn, on, send } from "./state.js";

const LARGEST_FILE = 10 * 2 ** 20;
const MOST_FILES = 3;
const box = $("box");
const list = $("suggestions");

let editing = null;
let files = {};
let offered = { items: [] };
let chosen = -1;

export function showComposer(channel) {
  $("composer").hidden = !channel || channel.kind === "forum";
  box.placeholder = channel?.writable ? tr("Type a call, or / for commands") : tr("You can't post here");
  if (editing && editing.channel !== channel?.id) stopEditing();
}

export function startEditing(message) {
  editing = message;
  write(message.text);
  setStatus({ hint: tr("Editing your post. Enter saves it, and Escape cancels.") });
}

function stopEditing() {
  editing = null;
  write("");
  setStatus({ hint: "" });
}

function write(text) {
  box.value = text;
  box.focus();
  afterTyping();
}

// Fits the box to its text, and asks for suggestions if that is a command.
function afterTyping() {
  box.rows = Math.min(box.value.split("\n").length, 5);
  if (!box.value.startsWith("/") || editing) return offer({ items: [] });
  // A key can be pressed before the demo answers, so the list keeps only the items that still fit.
  offer({ ...offered, items: offered.items.filter(addsToTheText) });
  send({ type: "suggest", channel: currentChannel()?.id, text: box.value });
}

function addsToTheText(item) {
  const [whole, typed] = [item.text.trimEnd().toLowerCase(), box.value.toLowerCase()];
  return whole.startsWith(typed) && whole !== typed;
}

function submit() {
  const text = box.value.trim();
  if (!text) return;
  const action = { channel: currentChannel().id, text };
  if (editing) act({ ...action, type: "edit", message: editing.id });
  else if (!text.startsWith("/")) act({ ...action, type: "send" });
  else {
    act({ ...action, type: "send", files });
    hold({});
  }
  stopEditing();
}

// Keeps files, in base 64 under their names, to send with the next command.
function hold(chosenFiles) {
  files = chosenFiles;
  $("held").replaceChildren(...Object.keys(files).map((name) => (
    el("button", { type: "button", "aria-label": tr("Remove {name}", { name }), onclick: () => drop(name) }, `× ${name}`)
  )));
}

function drop(name) {
  delete files[name];
  hold(files);
  setStatus({ problem: "", hint: "" });
  box.focus();
}

async function attach(file) {
  if (file.size > LARGEST_FILE) return setStatus({ problem: tr("{name} is larger than Discord's 10 MB.", file) });
  if (Object.keys(files).length >= MOST_FILES) return setStatus({ problem: tr("A command takes three files at most.") });
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (reader.error) {
    return setStatus({ problem: tr("Your browser could not read {name}. Check that it is still there, and choose it again.", file) });
  }
  // A phone may give every picture the same name.
  let name = file.name;
  for (let copy = 2; Object.hasOwn(files, name); copy++) name = `${copy}-${file.name}`;
  hold({ ...files, [name]: reader.result.split("base64,")[1] ?? "" });
  if (box.value.endsWith(":")) write(`${box.value}${name} `);
  box.focus();
  setStatus({ hint: tr("The file goes with your next command.") });
}

function offer(suggestions) {
  offered = suggestions;
  list.hidden = !offered.items.length;
  list.replaceChildren(...offered.items.map((item, index) => el(
    // Pressing an item must not take the focus from the box.
    "li", { id: `suggestion-${index}`, role: "option", onmousedown: () => false, onclick: () => accept(item) },
    el("b", {}, item.label), el("span", {}, item.detail),
  )));
  choose(offered.unfinished ? 0 : -1);
}

function choose(index) {
  chosen = index;
  [...list.children].forEach((item, each) => item.setAttribute("aria-selected", each === index));
  list.children[index]?.scrollIntoView({ block: "nearest" });
  box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
}

function accept(item) {
  write(item.text);
  if (item.file) $("file").click();
}

// Handles a key press in the list of suggestions, and says whether it did.
function handleListKey(key) {
  const { items } = offered;
  if (!items.length) return false;
  if (key === "ArrowDown") choose((chosen + 1) % items.length);
  else if (key === "ArrowUp") choose((Math.max(chosen, 0) + items.length - 1) % items.length);
  else if (key === "Tab" || (key === "Enter" && chosen >= 0)) accept(items[Math.max(chosen, 0)]);
  else if (key === "Escape") offer({ items: [] });
  else return false;
  return true;
}

function handleBoxKey(key) {
  const lastOwn = () => messagesIn(currentChannel()).findLast((message) => message.author === me().id);
  if (key === "Enter") submit();
  else if (key === "Escape" && editing) stopEditing();
  else if (key === "ArrowUp" && !box.value && lastOwn()) startEditing(lastOwn());
  else return false;
  return true;
}

box.oninput = afterTyping;
box.onblur = () => offer({ items: [] });
box.onkeydown = (event) => {
  // While Korean is being composed, Enter only ends the syllable.
  if (event.isComposing || event.shiftKey || event.altKey) return;
  if (handleListKey(event.key) || handleBoxKey(event.key)) event.preventDefault();
};
$("composer").onsubmit = (event) => {
  event.preventDefault();
  submit();
};

$("attach").onclick = () => $("file").click();
$("file").onchange = async ({ target }) => {
  const picked = [...target.files];
  target.value = "";
  setStatus({ problem: "" });
  for (const file of picked) await attach(file);
};

on("suggestions", (suggestions) => {
  if (suggestions.text === box.value && document.activeElement === box) offer(suggestions);
});

// Refused text returns to the box selected, so the person can either correct it or type over it.
on("refused", ({ action }) => {
  if (action.type !== "send" || box.value) return;
  box.value = action.text;
  hold(action.files ?? files);
  box.select();
});

// A form takes the place of the box, so that the grid stays in sight while the form is filled in.

const dialog = $("form");
let shownForm = null;
let refusedForm = null;

on("form", (form) => {
  shownForm = form;
  // The demo refuses a form that was opened before a restart. Opening the form again restores what was typed.
  const typed = refusedForm?.form === form.id ? refusedForm.values : {};
  refusedForm = null;
  $("form-title").textContent = form.title;
  $("fields").replaceChildren(...form.boxes.map((each) => {
    const { id: name, placeholder, required, shortest: minlength, longest: maxlength } = each;
    const field = el(each.long ? "textarea" : "input", { name, placeholder, required, minlength, maxlength });
    field.value = typed[name] ?? each.text;
    return el("label", {}, each.label, each.description && el("small", {}, each.description), field);
  }));
  dialog.show();
});

on("refused", ({ action }) => {
  if (action.type === "submit") refusedForm = action;
});

function closeForm() {
  dialog.close();
  box.focus();
}

$("cancel").onclick = closeForm;
dialog.onkeydown = (event) => {
  if (event.key === "Escape") closeForm();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
};
dialog.onsubmit = (event) => {
  event.preventDefault();
  act({ type: "submit", form: shownForm.id, values: Object.fromEntries(new FormData(event.target)) });
  closeForm();
};

// The status line shows a problem if there is one, else the state of the connection, else a hint.

const lines = { problem: "", connection: tr("Connecting…"), hint: "" };

export function setStatus(changes) {
  Object.assign(lines, changes);
  const [kind, text] = Object.entries(lines).find(([, line]) => line) ?? ["hint", ""];
  $("status").className = kind;
  if ($("status").textContent !== text) $("status").textContent = text;
}

on("view", ({ ready }) => setStatus({ connection: ready ? "" : tr("Starting the bot…") }));
on("offline", () => setStatus({ problem: "", connection: tr("Reconnecting… What you send is kept until then.") }));
on("acted", () => setStatus({ problem: "" }));
on("refused", ({ refusal }) => setStatus({ problem: refusal }));
on("problem", ({ text }) => setStatus({ problem: text }));
