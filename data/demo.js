
// Turns are short, so the page always shows the newest message.
{
  const timeline = document.getElementById("channel-timeline");
  const messages = document.getElementById("channel-message-list");
  let newest;
  new MutationObserver(() => {
    const id = [...messages.querySelectorAll("[data-message-id]")].at(-1)?.dataset.messageId;
    if (id === newest) return;
    newest = id;
    // The page puts its own scroll position back a moment after it draws.
    for (const delay of [0, 80, 250]) setTimeout(() => timeline.scrollTo(0, timeline.scrollHeight), delay);
  }).observe(messages, { childList: true, subtree: true });
}

// Countdowns tick, as they do in Discord.
{
  const words = new Intl.RelativeTimeFormat("en");
  const units = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
  setInterval(() => {
    for (const stamp of document.querySelectorAll("#channel-message-list time.discord-timestamp")) {
      if (!/^(in |now$|yesterday$|tomorrow$)| ago$/.test(stamp.textContent)) continue;
      const seconds = (Date.parse(stamp.dateTime) - Date.now()) / 1000;
      const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? units.at(-1);
      const text = words.format(Math.round(seconds / size), unit);
      if (stamp.textContent !== text) stamp.textContent = text;
    }
  }, 250);
}
