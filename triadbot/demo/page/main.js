// Keeps the page in step with the demo, and moves between channels.

import { showChannels, showForum, showHeader, showPeople } from "./channels.js";
import { setStatus, showComposer } from "./composer.js";
import { $ } from "./dom.js";
import { tr } from "./language.js";
import { announce, showMessages } from "./messages.js";
import { goToNewest, isKey } from "./scroller.js";
import { act, connect, currentChannel, markRead, me, on, opponent, state, windowAddress } from "./state.js";

const STARTS = {
  lesson: { type: "lesson" },
  practice: { type: "send", text: "/practice" },
  ai: { type: "send", text: "/play level:easy quick:true" },
  deathmatch: { type: "send", text: `/challenge opponent:${opponent()} format:deathmatch` },
};

// Whoever asks for a match, or accepts one, is taken to its thread, unless they have done something else since.
let lastActedIn = null;
let knownThreads = new Set();

function show() {
  if (!me()) return;
  const channel = currentChannel();
  const isForum = channel?.kind === "forum";
  if (channel && !document.hidden) markRead(channel);
  $("welcome").hidden = Boolean(channel);
  $("forum").hidden = !isForum;
  $("scroller").hidden = !channel || isForum;
  if (isForum) showForum(channel);
  showComposer(channel);
  showMessages(channel);
  showChannels(channel);
  showPeople(channel);
  showHeader(channel);
}

on("view", ({ whole, chatter, rolesToGive, people, channels, messages, gone }) => {
  const before = currentChannel();
  Object.assign(state, { rolesToGive, people, channels });
  $("chatter").checked = chatter;
  if (whole) state.messages.clear();
  for (const id of gone) state.messages.delete(id);
  for (const message of messages) {
    const old = state.messages.get(message.id);
    if (!whole && message.channel === before?.id && message.author !== me().id) announce(message, old);
    // An edit notifies nobody, but the original message's notice still stands.
    state.messages.set(message.id, { ...message, notifies: message.notifies || old?.notifies });
  }
  if (before && !currentChannel()) setStatus({ problem: tr("You can no longer see #{name}.", before) });
  followNewThread(whole ? [] : messages);
  show();
  if (whole && !before) $("box").focus();
});

function followNewThread(news) {
  const isThread = (id) => state.channels.some((channel) => channel.id === id && channel.kind === "thread");
  const opening = news.find((each) => each.mentioned && isThread(each.channel) && !knownThreads.has(each.channel));
  knownThreads = new Set([...state.messages.values()].map((message) => message.channel));
  if (opening && lastActedIn === currentChannel()?.id && !$("box").value && !$("form").open) {
    location.hash = opening.channel;
    announce(opening);
  }
}

on("acted", (action) => {
  // Someone who types a call or presses a keypad is in the middle of a game, and is not taken away from it.
  const isPlaying = action.type === "press" ? isKey(action.button) : !action.text?.startsWith("/");
  lastActedIn = isPlaying ? null : action.channel;
});

function openDrawer(isOpen) {
  $("menu").setAttribute("aria-expanded", isOpen);
  document.body.classList.toggle("drawer-open", isOpen);
  if (isOpen) $("channels").querySelector("[aria-current]")?.focus();
}

$("menu").onclick = () => openDrawer(true);
$("shade").onclick = $("channels").onclick = () => openDrawer(false);

$("welcome").onclick = ({ target }) => {
  const start = target.closest("[data-start]")?.dataset.start;
  const games = state.channels.find((channel) => channel.name === "games");
  if (!start || !games) return;
  location.hash = games.id;
  act({ ...STARTS[start], channel: games.id });
  if (start === "deathmatch") open(windowAddress(opponent(), games), "_blank", "noopener,width=440,height=800");
};

$("chatter").onchange = ({ target }) => act({ type: "chatter", on: target.checked });
$("role").onchange = show;

$("locale").value = state.locale;
$("locale").onchange = ({ target }) => {
  location.search = new URLSearchParams({ as: state.name, locale: target.value });
};

onkeydown = (event) => {
  const step = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const isLetter = event.key?.length === 1 && event.key !== " " && !event.ctrlKey && !event.metaKey;
  if (step) {
    const links = [...$("channels").querySelectorAll("a")];
    links.at((links.findIndex((link) => link.matches("[aria-current]")) + step) % links.length).click();
  } else if (event.key === "Escape") openDrawer(false);
  else if (isLetter && !event.target.matches("input, textarea, select")) $("box").focus();
};

onhashchange = () => {
  setStatus({ problem: "" });
  show();
  goToNewest();
  // On a phone, the focus would bring up a keyboard over the grid.
  if (matchMedia("(hover: hover)").matches) $("box").focus();
};
document.onvisibilitychange = show;

connect();
