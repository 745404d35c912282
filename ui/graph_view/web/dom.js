// Building elements. Text only ever goes in as text nodes, so no name from a user's file can become markup.

/** `element("button.icon", {onclick}, "text", child)`. Hyphenated keys are attributes, the others properties. */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) made.setAttribute(key, value);
    else made[key] = value;
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** Replace an element's children, and keep the keyboard at the same place among their controls. */
export function refill(parent, children) {
  const controls = () => [...parent.querySelectorAll("button, input")];
  const place = controls().indexOf(parent.getRootNode().activeElement);
  parent.replaceChildren(...children);
  controls()[place]?.focus({ preventScroll: true });
}

const ICONS = {
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.3 10.3L14 14",
  wide: "M9.5 2.5h4v4M13.5 2.5L9 7M6.5 13.5h-4v-4M2.5 13.5L7 9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10M8 7.5v1",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  save: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M2.5 9.75h11M6.5 6.5V13",
  close: "M4 4l8 8M12 4l-8 8",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  back: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8L6 12.5",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export const iconButton = (name, title, onclick) =>
  element("button.icon", { title, ariaLabel: title, onclick }, icon(name));

export const swatch = (colour, shape = "dot") => element(`i.${shape}`, { style: `--colour: ${colour}` });

export const count = (number) => number.toLocaleString("en");

export const percent = (share) => `${(100 * share).toFixed(1)}%`;
