// Shows the open channel's messages. An edit changes only what differs, so a board keeps its place, focus and clicks.

import { startEditing } from "./composer.js";
import { $, avatar, el, fill } from "./dom.js";
import { showTimes, tr, writeTime } from "./language.js";
import { keepingPlace } from "./scroller.js";
import { act, me, messagesIn, personOf, state } from "./state.js";

const BUTTON_STYLES = { 1: "primary", 3: "success", 4: "danger" };
const articles = new Map();

export function showMessages(channel) {
  const messages = channel ? messagesIn(channel) : [];
  const focused = $("log").contains(document.activeElement) && document.activeElement;
  const pressed = focused && focused.dataset.id;
  const newest = messages.at(-1);
  const hasChanged = articles.get(newest?.id)?.message !== newest;
  const isHeld = keepingPlace(() => redraw(channel, messages));
  // A private page that is taller than the window, such as help on a phone, is read from its top.
  if (hasChanged && !isHeld && newest.private && !newest.files.some(isGrid)) $("log").lastChild.scrollIntoView();
  if (focused && (!focused.isConnected || focused.disabled)) {
    // The board has moved to a new message, so the focus moves to the same button there.
    const same = [...$("log").querySelectorAll("button:enabled")].findLast((each) => each.dataset.id === pressed);
    ((pressed && same) || $("box")).focus({ preventScroll: true });
  }
}

// Makes the log hold these messages, and returns those that are new to the reader.
function redraw(channel, messages) {
  const added = messages.filter((message) => articles.get(message.id)?.message.thinking ?? true);
  for (const [id, article] of articles) {
    if (state.messages.get(id)?.channel === channel?.id && channel) continue;
    article.remove();
    articles.delete(id);
  }
  messages.forEach((message, index) => {
    if (!articles.has(message.id)) articles.set(message.id, newArticle(message));
    const article = articles.get(message.id);
    if (article.message !== message) update(article, message);
    if ($("log").children[index] !== article) $("log").insertBefore(article, $("log").children[index]);
  });
  return added;
}

// Turns a message's HTML into an element. This is safe because the demo's server has escaped all of the text.
export function markup(html) {
  const holder = el("div");
  holder.innerHTML = html;
  return showTimes(holder);
}

function newArticle(message) {
  const author = personOf(message);
  const remove = () => act({ type: "delete", channel: message.channel, message: message.id });
  const heading = el(
    "div", { class: "heading" },
    el("b", { "data-colour": author.colour }, author.name),
    author.bot && el("span", { class: "tag" }, tr("APP")),
    el("small", {}, writeTime(new Date(message.at), "t")),
    message.cause && el("small", { class: "cause" }, tr("{name} used /{command}", message.cause)),
    author === me() && el(
      "span", { class: "tools" },
      el("button", { onclick: () => startEditing(state.messages.get(message.id)) }, tr("Edit")),
      el("button", { onclick: remove }, tr("Delete")),
    ),
  );
  return el(
    "article", { class: message.private && "private" },
    avatar(author), heading, ...["text", "files", "buttons"].map((part) => el("div", { class: part })),
    message.private && el(
      "p", { class: "only" }, tr("Only you can see this"), " · ", el("button", { onclick: remove }, tr("Dismiss")),
    ),
  );
}

function update(article, message) {
  const [text, files, buttons] = article.querySelectorAll(":scope > :is(.text, .files, .buttons)");
  article.message = message;
  article.classList.toggle("mentioned", message.mentioned);
  text.replaceChildren(...markup(message.html).children);
  if (message.thinking) text.append(el("p", { class: "subtext" }, tr("Triad Hunt is thinking…")));
  if (message.edited) text.lastChild?.append(el("small", {}, " ", tr("(edited)")));
  fill(files, message.files.map(fileOf));
  // The keypad is as wide as the grid, so that each key is under its column.
  const grid = message.files.find(isGrid);
  article.style.setProperty("--grid-shape", grid ? grid.width / grid.height : "");
  fitChildren(buttons, message.buttons, () => el("div", { class: "row" }), (row, wanted) => {
    row.classList.toggle("keys", Boolean(grid));
    fitChildren(row, wanted, () => el("button"), (button, each) => updateButton(button, each, message));
  });
}

function fitChildren(parent, items, make, change) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, index) => change(parent.children[index] ?? parent.appendChild(make()), item));
}

function updateButton(button, { id, label, style, disabled, link }, message) {
  if (button.textContent !== label) button.textContent = label;
  button.className = `button ${BUTTON_STYLES[style] ?? ""}`;
  button.disabled = disabled;
  button.dataset.id = id ?? link;
  button.onclick = () => {
    if (!link) act({ type: "press", channel: message.channel, message: message.id, button: id });
    else if (link.startsWith("#")) location.hash = link;
    else open(link, "_blank", "noopener");
  };
}

const isGrid = (file) => file.alt?.startsWith("1: ");

function fileOf(file) {
  if (!file.width) {
    const size = `${Math.ceil(file.size / 1024)} KB`;
    return el("a", { class: "download", href: file.url, download: file.name }, file.name, el("small", {}, size));
  }
  const { url: src, alt, width, height } = file;
  const picture = el("img", { src, alt: alt ?? file.name, width, height, class: isGrid(file) && "grid" });
  return isGrid(file) ? picture : el("a", { href: src, target: "_blank", rel: "noopener" }, picture);
}

// Tells a screen reader what is new in a message: the lines and the pictures that it did not have before.
export function announce(message, before) {
  const lines = message.html.split("\n");
  // Each old line cancels only one new line, so a repeated verdict is still announced.
  for (const old of before?.html.split("\n") ?? []) if (lines.includes(old)) lines.splice(lines.indexOf(old), 1);
  const pictures = message.files.filter((file) => !before?.files.some((old) => old.alt === file.alt));
  const news = [...lines.map((line) => markup(line).textContent), ...pictures.map((file) => file.alt ?? file.name)];
  if (!news.some(Boolean)) return;
  $("spoken").append(el("p", {}, !before && `${personOf(message).name}: `, news.join("\n")));
  if ($("spoken").children.length > 10) $("spoken").firstChild.remove();
}
