// Discord's timestamps, in the reader's language and zone. Relative ones count down.

import { state } from "./state.js";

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
