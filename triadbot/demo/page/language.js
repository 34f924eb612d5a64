// The page's own words and Discord's timestamps, in the window's language and time zone.

import { state } from "./state.js";

// Give `tr` a whole literal in double quotes, so that the catalogue's script finds it.
const words = await (await fetch(`/words?${new URLSearchParams({ locale: state.locale })}`)).json();

export const tr = (text, values = {}) => (words[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);

document.documentElement.lang = state.locale;
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/\S(.*\S)?/, (text) => tr(text));
for (const element of document.querySelectorAll("[aria-label]")) element.ariaLabel = tr(element.ariaLabel);
document.getElementById("log").dataset.empty = tr("Nothing has been posted here yet.");

// Timestamps. Relative ones count down.

const STYLES = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};
const UNITS = Object.entries({ year: 31536000, month: 2592000, day: 86400, hour: 3600, minute: 60, second: 1 });
const relative = new Intl.RelativeTimeFormat(state.locale);

export function writeTime(date, style) {
  if (style !== "R") return date.toLocaleString(state.locale, STYLES[style]);
  const seconds = Math.ceil((date - Date.now()) / 1000);
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS.at(-1);
  return relative.format(Math.round(seconds / size) || -0, unit);
}

export function showTimes(root, selector = "time[data-style]") {
  for (const time of root.querySelectorAll(selector)) {
    const text = writeTime(new Date(time.dateTime), time.dataset.style);
    if (time.textContent !== text) time.textContent = text;
  }
  return root;
}

setInterval(() => showTimes(document, 'time[data-style="R"]'), 250);
