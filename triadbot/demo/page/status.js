// The line under the box: a problem, else the state of the connection, else a hint.

import { on } from "./connection.js";
import { $ } from "./dom.js";
import { tr } from "./words.js";

const lines = { problem: "", connection: tr("Connecting…"), hint: "" };

export function setStatus(changes) {
  Object.assign(lines, changes);
  const [kind, text] = Object.entries(lines).find(([, line]) => line) ?? ["hint", ""];
  $("status").className = kind;
  if ($("status").textContent !== text) $("status").textContent = text;
}

on("view", ({ ready }) => setStatus({ connection: ready ? "" : tr("Starting the bot…") }));
on("offline", () => setStatus({ problem: "", connection: tr("Reconnecting… What you send is kept until then.") }));
on("acted", () => setStatus({ problem: "" }));
on("refused", ({ refusal }) => setStatus({ problem: refusal }));
on("problem", ({ text }) => setStatus({ problem: text }));
