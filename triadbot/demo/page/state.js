// What this window knows (its person, their channels and messages, what they have read), and its socket to the demo.

const address = new URLSearchParams(location.search);

export const state = {
  name: address.get("as"),
  locale: address.get("locale") ?? "en-US",
  people: [],
  channels: [],
  rolesToGive: [],
  messages: new Map(),
};

export const me = () => state.people.find((person) => person.name === state.name);
export const personOf = (message) => state.people.find((person) => person.id === message.author);
export const opponent = () => (state.name === "Bo" ? "Ann" : "Bo");
export const currentChannel = () => state.channels.find((channel) => `#${channel.id}` === location.hash);
export const threadsOf = (parent) => state.channels.filter((channel) => channel.parent === parent.id).reverse();
export const windowAddress = (name, channel) => `/?as=${encodeURIComponent(name)}${channel ? `#${channel.id}` : ""}`;

export function messagesIn(channel) {
  const messages = [...state.messages.values()].filter((message) => message.channel === channel.id);
  return messages.sort((a, b) => Number(BigInt(a.id) - BigInt(b.id)));
}

const readKey = (channel) => `read ${state.name} ${channel.id}`;

export function unreadIn(channel) {
  const read = BigInt(localStorage.getItem(readKey(channel)) ?? 0);
  return messagesIn(channel).filter((message) => BigInt(message.id) > read && message.author !== me().id);
}

export function markRead(channel) {
  const newest = unreadIn(channel).at(-1);
  if (newest) localStorage.setItem(readKey(channel), newest.id);
}

// The socket. An action stays in the queue, even through a reload, until the demo says that it has it.

const RETRY_MS = 500;
const QUEUE = `queue ${state.name}`;

let queue = JSON.parse(sessionStorage.getItem(QUEUE) ?? "[]");
let socket;

// Listeners get each of the demo's events by its type, and the page's own "acted", "refused" and "offline".
const events = new EventTarget();
export const on = (type, listener) => events.addEventListener(type, (event) => listener(event.detail));
const emit = (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail }));

export function connect() {
  const query = new URLSearchParams({ as: state.name, locale: state.locale });
  socket = new WebSocket(`ws://${location.host}/socket?${query}`);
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

// Sends a request now, or drops it if the socket is closed. Use `act` for anything that must not be lost.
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
