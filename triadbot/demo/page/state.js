// Who this window is, what they can see, and what they have read.

const address = new URLSearchParams(location.search);

export const state = {
  name: address.get("as"),
  locale: address.get("locale") ?? "en-US",
  people: [],
  channels: [],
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
