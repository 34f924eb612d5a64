// The page's own words in the window's language. Give `tr` a whole literal in double quotes, so that it is found.

import { state } from "./state.js";

const words = await (await fetch(`/words?${new URLSearchParams({ locale: state.locale })}`)).json();

export const tr = (text, values = {}) => (words[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);

document.documentElement.lang = state.locale;
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/\S(.*\S)?/, (text) => tr(text));
for (const element of document.querySelectorAll("[aria-label]")) element.ariaLabel = tr(element.ariaLabel);
document.getElementById("log").dataset.empty = tr("Nothing has been posted here yet.");
