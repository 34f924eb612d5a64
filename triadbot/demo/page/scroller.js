// Decides where the log is scrolled. It follows the newest message, except that a keypad in sight never moves.
// Messages then gather below the keypad, and a line under the box shows the newest of them.

import { $ } from "./dom.js";
import { me, on, personOf } from "./state.js";

// A message from the bot this soon after a command is taken to be its answer.
const ANSWER_MS = 4000;
// The scroller is anchored at the bottom, so `scrollTop` is 0 there and negative above.
const scroller = $("scroller");
const log = $("log");

let expectsAnswerUntil = 0;
let heldAt = 0;

export const isKey = (buttonId) => /^(key|call):/.test(buttonId);

// A keypad starts with a game's button, such as a Death Match's Gyul, or with the "1" of a lesson.
const startsKeypad = (button) => Boolean(button) && (button.textContent === "1" || isKey(button.dataset.id));
const keypads = () => [...log.querySelectorAll(".buttons")].filter((each) => startsKeypad(each.querySelector(":enabled")));
const gameOf = (keypad) => keypad.querySelector("button").dataset.id.split(":", 2).join(":");
const topOf = (element) => element.getBoundingClientRect().top;

function isInSight(element) {
  const [box, frame] = [element, scroller].map((each) => each.getBoundingClientRect());
  return box.bottom > frame.top && box.top < frame.bottom - 12;
}

// Runs `redraw`, which returns the messages that it has added, and then scrolls. Says whether a keypad was held still.
export function keepingPlace(redraw) {
  // The browser alone would stop following the newest message when an older one grows.
  const wasAtNewest = scroller.scrollTop > -1;
  const before = keypads();
  const inSight = before.filter(isInSight);
  const held = inSight.find((each) => each.matches(":hover, :focus-within")) ?? inSight.at(-1);
  const game = held && gameOf(held);
  // Scrolling rounds to whole pixels. Aiming at the same place each time stops the errors from adding up.
  if (held && Math.abs(topOf(held) - heldAt) >= 1) heldAt = topOf(held);
  const isAnswer = (message) => Date.now() < expectsAnswerUntil && (personOf(message).bot || personOf(message) === me());
  const isAnswered = redraw().some(isAnswer);
  // The bot may have moved the board to a new message, whose keypad then takes the old one's place.
  const isSuccessor = (each) => !before.includes(each) && gameOf(each) === game;
  const keypad = !isAnswered && keypads().findLast((each) => each === held || isSuccessor(each));
  if (keypad) holdStill(keypad);
  else if (held || isAnswered || wasAtNewest) goToNewest();
  showNewest();
  return Boolean(keypad);
}

function holdStill(keypad) {
  log.style.marginBottom = "";
  const wanted = scroller.scrollTop + topOf(keypad) - heldAt;
  // Where the log is too short to scroll that far, empty space makes up the difference.
  log.style.marginBottom = `${Math.max(wanted, 0)}px`;
  log.style.minHeight = `${scroller.clientHeight - wanted}px`;
  scroller.scrollTop = Math.min(wanted, 0);
}

export function goToNewest() {
  log.style.marginBottom = log.style.minHeight = "";
  scroller.scrollTop = 0;
}

function showNewest() {
  const text = log.lastChild?.querySelector(".text");
  const isBelow = Boolean(text) && topOf(text) > scroller.getBoundingClientRect().bottom - 12;
  $("newest").hidden = !isBelow;
  if (isBelow) $("newest").textContent = `↓ ${personOf(log.lastChild.message).name}: ${text.firstChild?.textContent ?? ""}`;
}

on("acted", (action) => {
  const asks = action.type === "press" ? !isKey(action.button) : ["send", "submit", "lesson"].includes(action.type);
  expectsAnswerUntil = asks ? Date.now() + ANSWER_MS : 0;
  if (action.type === "send") goToNewest();
});

log.onpointerdown = () => (expectsAnswerUntil = 0);
scroller.onscroll = showNewest;
$("newest").onclick = goToNewest;
