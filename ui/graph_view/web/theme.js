// The colours that do not belong to a class, for the page's light or dark theme.

import { rgb } from "./vendor/d3.js";

const LIGHT = {
  good: "#1479b8",
  bad: "#dd5412",
  added: "#a23ce0",
  quiet: "#bcc2cc",
  edge: "#566072",
  ramp: ["#f2c53d", "#5bbd72", "#23898d", "#3b4f8a", "#3d1560"],
};
const DARK = {
  good: "#56b4e9",
  bad: "#ff8248",
  added: "#d59bff",
  quiet: "#566070",
  edge: "#a3aec2",
  ramp: ["#6a3d9e", "#3f6bb0", "#25a09c", "#6fd06a", "#fde74c"],
};

export function themeOf(node) {
  const style = getComputedStyle(node);
  const paper = style.getPropertyValue("--st-background-color").trim();
  const { r, g, b } = rgb(paper);
  const dark = r + g + b < 384;
  return { ...(dark ? DARK : LIGHT), dark, paper, ink: style.color, font: style.fontFamily };
}
