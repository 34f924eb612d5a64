// Small helpers for building the page. A string given as a child is always text, never markup.

export const $ = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value || value === 0 || value === "") element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

// Makes `parent` hold these children. An unchanged child is left alone, so it keeps the focus and any click in progress.
export function fill(parent, children) {
  children.forEach((child, index) => {
    const old = parent.children[index];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastChild.remove();
}

export function avatar(person) {
  if (person.bot) return el("img", { class: "avatar", src: "/page/logo.svg", alt: "" });
  return el("span", { class: "avatar", "data-colour": person.colour, "aria-hidden": "true" }, person.name[0]);
}
