// Shows everything around the messages: the lists of channels and people, the header, and a forum's posts.

import { $, avatar, el, fill } from "./dom.js";
import { tr, writeTime } from "./language.js";
import { markup } from "./messages.js";
import { act, me, messagesIn, opponent, state, threadsOf, unreadIn, windowAddress } from "./state.js";

const SIGNS = { text: "#", forum: "▤", thread: "", dm: "@" };
const THREADS_LISTED = 6;

export function showChannels(current) {
  const ofKind = (...kinds) => state.channels.filter((channel) => kinds.includes(channel.kind));
  const isListed = (thread, index) =>
    thread === current || unreadIn(thread).some((each) => each.notifies) || (index < THREADS_LISTED && !thread.archived);
  const withThreads = (channel) => [channel, ...threadsOf(channel).filter(isListed)];
  fill($("channels"), [
    el("a", { href: "#", "aria-current": !current && "page" }, sign("★"), el("span", {}, tr("Start here"))),
    el("h2", {}, tr("Channels")),
    ...ofKind("text", "forum").flatMap(withThreads).map((channel) => link(channel, current)),
    el("h2", {}, tr("Direct messages")),
    ...ofKind("dm").map((channel) => link(channel, current)),
  ]);
  const waiting = state.channels.flatMap(unreadIn).filter((message) => message.notifies).length;
  $("menu").classList.toggle("alert", waiting > 0);
  document.title = `${waiting ? `(${waiting}) ` : ""}${state.name} · Triad Hunt`;
}

const sign = (text) => el("i", { "aria-hidden": "true" }, text);

function link(channel, current) {
  const unread = unreadIn(channel);
  const mentions = unread.filter((message) => message.notifies).length;
  return el(
    "a",
    { href: `#${channel.id}`, class: `${channel.kind} ${unread.length ? "unread" : ""}`, "aria-current": channel === current && "page" },
    sign(SIGNS[channel.kind]),
    el("span", {}, channel.private && "🔒 ", channel.name),
    unread.length > 0 && el("span", { class: "unseen" }, `, ${tr("unread")}`),
    mentions > 0 && el("b", { class: "badge" }, String(mentions)),
  );
}

export function showPeople(current) {
  // A DM is one person's own, so another window can't open there.
  const shared = current?.kind === "dm" ? null : current;
  const opener = (person) => el(
    "a", { href: windowAddress(person.name, shared), target: "_blank", rel: "noopener" },
    avatar(person),
    el("span", {}, el("b", {}, person.name), person.roles.length > 0 && el("small", {}, person.roles.join(" · "))),
  );
  const people = state.people.filter((person) => !person.bot);
  const focused = document.activeElement.id;
  showRoleMenu();
  fill($("people"), people.map((person) => el("div", {}, opener(person), $("role").value && roleBox(person))));
  $(focused)?.focus({ preventScroll: true });
  for (const id of ["me", "who"]) fill($(id), [avatar(me()), el("b", {}, state.name)]);
  $("second").href = windowAddress(opponent(), shared);
  $("second").textContent = tr("Open {name} ↗", { name: opponent() });
}

function showRoleMenu() {
  $("role").hidden = !state.rolesToGive.length;
  fill($("role"), [$("role").firstChild, ...state.rolesToGive.map((name) => el("option", {}, name))]);
}

// A box that says whether the person has the role chosen in the menu, and gives or takes it when clicked.
function roleBox({ name, roles }) {
  const role = $("role").value;
  const has = roles.includes(role);
  const onclick = () => act({ type: "role", person: name, role, has: !has });
  return el("button", { id: `role-${name}`, role: "checkbox", "aria-label": `${name}: ${role}`, "aria-checked": String(has), onclick });
}

export function showHeader(current) {
  fill($("title"), [sign(current ? SIGNS[current.kind] || "↳" : "★"), el("span", {}, current?.name ?? tr("Start here"))]);
  $("topic").textContent = current?.topic ?? "";
}

export function showForum(forum) {
  const post = (thread) => {
    const messages = messagesIn(thread);
    const last = messages.at(-1);
    return el(
      "a", { href: `#${thread.id}`, class: unreadIn(thread).length > 0 && "unread" },
      el("b", {}, thread.name),
      last && el("span", {}, markup(last.html.split("\n")[0]).textContent),
      last && el("small", {}, `${writeTime(new Date(last.at), "f")}${thread.archived ? ` · ${tr("closed")}` : ""}`),
    );
  };
  const posts = threadsOf(forum).map(post);
  const none = el("p", {}, tr("No posts yet. Each match gets one: try /challenge in #games."));
  fill($("forum"), posts.length ? posts : [none]);
}
