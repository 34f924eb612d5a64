// The socket to the demo. An action stays in the queue, through a reload too, until the demo says that it has it.

import { state } from "./state.js";

const RETRY_MS = 500;
const QUEUE = `queue ${state.name}`;

let queue = JSON.parse(sessionStorage.getItem(QUEUE) ?? "[]");
let socket;

// Each event of the demo, by its type, and "acted", "refused" and "offline".
const events = new EventTarget();
export const on = (type, listener) => events.addEventListener(type, (event) => listener(event.detail));
const emit = (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail }));

export function connect() {
  const address = new URLSearchParams({ as: state.name, locale: state.locale });
  socket = new WebSocket(`ws://${location.host}/socket?${address}`);
  socket.onopen = () => queue.forEach(send);
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    emit(event.type, event);
  };
  socket.onclose = () => {
    emit("offline");
    setTimeout(connect, RETRY_MS);
  };
}

// For what is of no use later, such as asking for suggestions.
export function send(request) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

export function act(action) {
  const queued = { ...action, key: crypto.randomUUID() };
  keep([...queue, queued]);
  send(queued);
  emit("acted", action);
}

on("taken", ({ key, refusal }) => {
  const action = queue.find((each) => each.key === key);
  keep(queue.filter((each) => each !== action));
  if (action && refusal) emit("refused", { action, refusal });
});

function keep(actions) {
  queue = actions;
  try {
    sessionStorage.setItem(QUEUE, JSON.stringify(queue));
  } catch {
    // A large file does not fit. It is still queued in memory.
  }
}
