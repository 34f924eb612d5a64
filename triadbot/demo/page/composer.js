// The box: messages, edits and commands. The demo reads a command and offers its completions.

import { act, on, send } from "./connection.js";
import { $, el } from "./dom.js";
import { currentChannel, me, messagesIn } from "./state.js";
import { setStatus } from "./status.js";
import { tr } from "./words.js";

const LARGEST_FILE = 10 * 2 ** 20;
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
  changed();
}

function changed() {
  box.rows = Math.min(box.value.split("\n").length, 5);
  if (box.value.startsWith("/") && !editing) send({ type: "suggest", channel: currentChannel()?.id, text: box.value });
  else offer({ items: [] });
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

// The file that goes with the next command, in base 64 under its name.
function hold(chosenFiles) {
  files = chosenFiles;
  const [name] = Object.keys(files);
  $("held").hidden = !name;
  $("held").textContent = `${name} ×`;
  $("held").ariaLabel = tr("Remove {name}", { name });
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

// Says whether the key was one of the list's. Suggestions for what the box held a moment ago take no keys.
function steerList(key) {
  const { items, text } = offered;
  if (!items.length || text !== box.value) return false;
  if (key === "ArrowDown") choose((chosen + 1) % items.length);
  else if (key === "ArrowUp") choose((Math.max(chosen, 0) + items.length - 1) % items.length);
  else if (key === "Tab" || (key === "Enter" && chosen >= 0)) accept(items[Math.max(chosen, 0)]);
  else if (key === "Escape") offer({ items: [] });
  else return false;
  return true;
}

function steerBox(key) {
  const lastOwn = () => messagesIn(currentChannel()).findLast((message) => message.author === me().id);
  if (key === "Enter") submit();
  else if (key === "Escape" && editing) stopEditing();
  else if (key === "ArrowUp" && !box.value && lastOwn()) startEditing(lastOwn());
  else return false;
  return true;
}

box.oninput = changed;
box.onblur = () => offer({ items: [] });
box.onkeydown = (event) => {
  // While Korean is being composed, Enter only ends the syllable.
  if (event.isComposing || event.shiftKey || event.altKey) return;
  if (steerList(event.key) || steerBox(event.key)) event.preventDefault();
};
$("composer").onsubmit = (event) => {
  event.preventDefault();
  submit();
};

$("attach").onclick = () => $("file").click();
$("held").onclick = () => {
  hold({});
  setStatus({ problem: "", hint: "" });
  box.focus();
};
$("file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (!file) return;
  if (file.size > LARGEST_FILE) return setStatus({ problem: tr("{name} is larger than Discord's 10 MB.", file) });
  const reader = new FileReader();
  reader.onload = () => {
    hold({ [file.name]: reader.result.split("base64,")[1] ?? "" });
    if (box.value.endsWith(":")) write(`${box.value}${file.name} `);
    box.focus();
    setStatus({ problem: "", hint: tr("The file goes with your next command.") });
  };
  reader.readAsDataURL(file);
};

on("suggestions", (suggestions) => {
  if (suggestions.text === box.value && document.activeElement === box) offer(suggestions);
});

// What was refused comes back selected: it can be mended, and typing anything else replaces it.
on("refused", ({ action }) => {
  if (action.type !== "send" || box.value) return;
  box.value = action.text;
  hold(action.files ?? files);
  box.select();
});
