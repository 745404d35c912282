// Draws what lines.py describes. All text goes in as text, never as markup.

// Corners, a turn in degrees and, for a star, the radius between its points.
const SYMBOLS = [[4, 45], [16, 0], [4, 0], [5, 0, 0.5], [4, 45, 0.4], [3, 0], [3, 180], [5, 0], [4, 0, 0.4]];
const DIAMOND = 2;
const MARGIN = { top: 8, right: 14, bottom: 46, left: 62 };
const LETTER = 7;
const DOTTED = { "stroke-dasharray": "2 4", "stroke-width": 1.5 };
const hiddenIn = new WeakMap();

const filled = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
};
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const path = (corners, look) => svg("path", { d: `M${corners.join("L")}`, fill: "none", ...look });
const scale = ([low, high], from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);
const short = (value) => value.toLocaleString("en", { maximumSignificantDigits: 6 });
const fixed = (value) => value.toFixed(3);

function symbol(number, x, y, look, radius = 4.5) {
  const [count, turn, inner] = SYMBOLS[number % SYMBOLS.length];
  const steps = inner ? 2 * count : count;
  const corners = Array.from({ length: steps }, (_, step) => {
    const angle = 2 * Math.PI * (step / steps + turn / 360);
    const reach = radius * (inner ? 1.35 * (step % 2 ? inner : 1) : count > 5 ? 0.85 : 1.1);
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  });
  return svg("polygon", { points: corners.join(" "), ...look });
}

const openDiamond = (x, y, stroke) => symbol(DIAMOND, x, y, { class: "published", fill: "none", stroke }, 5.5);
const swatch = (mark) => svg("svg", { width: 14, height: 14, viewBox: "-7 -7 14 14", "aria-hidden": true }, mark);
const swatchOf = (entry) => swatch(symbol(entry.symbol, 0, 0, { fill: entry.colour }));

function roundTicks([low, high], most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= most);
  const first = Math.ceil(low / step) || 0;
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, place) => (first + place) * step);
  const digits = Math.min(Math.max(-Math.floor(Math.log10(step) + 1e-9), 0), 12);
  return values.map((value) => [value, value.toLocaleString("en", { minimumFractionDigits: digits })]);
}

function drawSeries(chart, { points, colour, symbol: number }, x, y) {
  const known = points.filter((point) => point.y !== null);
  const outline = (side) => known.map((point) => [x(point.x), y(point[side])]);
  const band = known.some((point) => point.spread) && [...outline("high"), ...outline("low").reverse()];
  // A value that is undefined leaves a gap.
  const joined = (point, at) => point.y !== null && `${points[at - 1]?.y == null ? "M" : "L"}${x(point.x)},${y(point.y)}`;
  const line = { d: points.map(joined).filter(Boolean).join(""), fill: "none", stroke: colour };
  const look = { class: "point", fill: colour, opacity: chart.joined ? 1 : 0.75 };
  return svg(
    "g",
    { class: "series" },
    band && known.length === 1 && path(band, { stroke: colour }),
    band && !chart.crowded && path(band, { fill: colour, opacity: 0.16 }),
    chart.joined && svg("path", { ...line, "stroke-width": chart.crowded ? 1.6 : 2.5 }),
    known.map((point) => symbol(number, x(point.x), y(point.y), look)),
    points.map((point) => point.published != null && openDiamond(x(point.x), y(point.published), colour)),
  );
}

function drawAxes(chart, panel, domain, x, y, width) {
  const [right, bottom] = [width - MARGIN.right, chart.height - MARGIN.bottom];
  const level = (value, look) => path([[MARGIN.left, y(value)], [right, y(value)]], look);
  let taken = -Infinity;
  const hasRoom = ([value, label]) => {
    const half = (LETTER * label.length) / 2;
    return x(value) - half >= taken && (taken = x(value) + half);
  };
  const ticks = panel.ticks.length ? panel.ticks : roundTicks(domain, Math.max(width / 80, 3));
  return [
    roundTicks(panel.range, Math.max(bottom / 32, 5)).map(([value, label]) => [
      level(value, { class: "grid" }),
      svg("text", { class: "value", x: MARGIN.left - 6, y: y(value) }, label),
    ]),
    ticks.filter(hasRoom).map(([value, label]) => svg("text", { x: x(value), y: bottom + 12 }, label)),
    svg("text", { x: (MARGIN.left + right) / 2, y: bottom + 34 }, chart.xTitle),
    svg("text", { transform: `translate(8 ${(MARGIN.top + bottom) / 2}) rotate(-90)` }, chart.yTitle),
    panel.baseline !== null && y(panel.baseline) <= bottom && level(panel.baseline, { stroke: chart.neutral, ...DOTTED }),
  ];
}

// What the pointer or the arrow keys can stop at: on lines all the values at one x, and otherwise one point.
function stopsOf(chart, panel, series) {
  const stops = new Map();
  for (const entry of series) {
    for (const point of entry.points) {
      const key = chart.joined ? point.x : point;
      const title = point.note ?? panel.ticks.find(([value]) => value === point.x)?.[1] ?? short(point.x);
      const words = [
        point.y !== null && `${chart.joined ? "" : `${fixed(point.x)}, `}${fixed(point.y)}`,
        point.spread && `± ${fixed(point.spread)}`,
        point.published != null && `(published ${fixed(point.published)})`,
      ].filter(Boolean);
      if (!words.length) continue;
      if (!stops.has(key)) stops.set(key, { ...point, title, rows: [] });
      stops.get(key).rows.push([entry, `${entry.title && `${entry.title}: `}${words.join(" ")}`]);
    }
  }
  return [...stops.values()].sort((one, other) => one.x - other.x);
}

function drawPanel(chart, panel, series, place) {
  const [plot, tip] = [place.querySelector(".plot"), place.querySelector(".tip")];
  const [width, bottom] = [place.clientWidth, chart.height - MARGIN.bottom];
  const places = panel.series.flatMap(({ points }) => points.map((point) => point.x));
  const [least, most] = places.length ? [Math.min(...places), Math.max(...places)] : [0, 1];
  const room = 0.04 * (most - least) || 0.5;
  const domain = [least - room, most + room];
  const [x, y] = [scale(domain, MARGIN.left, width - MARGIN.right), scale(panel.range, bottom, MARGIN.top)];
  const rule = (value, look) => path([[x(value), MARGIN.top], [x(value), bottom]], { stroke: chart.neutral, ...look });
  const cursor = svg("g", {});
  const marks = series.map((entry) => drawSeries(chart, entry, x, y));
  plot.replaceChildren(
    svg("g", {}, drawAxes(chart, panel, domain, x, y, width), chart.mark !== null && rule(chart.mark), marks, cursor),
  );

  const stops = stopsOf(chart, panel, series);
  let current = -1;
  const point = (number) => {
    const stop = stops[(current = number)];
    [cursor, tip].forEach((part) => part.replaceChildren());
    if (!stop) return;
    const ring = { cx: x(stop.x), cy: y(stop.y), r: 8, fill: "none", stroke: "currentColor" };
    cursor.append(chart.joined ? rule(stop.x, DOTTED) : svg("circle", ring));
    tip.append(html("b", {}, stop.title), ...stop.rows.map(([entry, words]) => html("div", {}, swatchOf(entry), words)));
    tip.style.left = 0;
    const beside = x(stop.x) < width / 2 ? x(stop.x) + 12 : x(stop.x) - 12 - tip.offsetWidth;
    tip.style.left = `${Math.max(0, Math.min(beside, width - tip.offsetWidth))}px`;
    tip.style.bottom = `${chart.joined ? MARGIN.bottom + 6 : chart.height - y(stop.y)}px`;
  };
  plot.onpointermove = plot.onpointerdown = (event) => {
    const box = plot.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const distances = stops.map((stop) => Math.hypot(x(stop.x) - left, chart.joined ? 0 : y(stop.y) - top));
    point(distances.indexOf(Math.min(...distances)));
  };
  plot.onpointerleave = (event) => event.pointerType === "touch" || point(-1);
  place.onblur = () => point(-1);
  place.onkeydown = (event) => {
    const next = { ArrowRight: Math.min(current + 1, stops.length - 1), ArrowLeft: Math.max(current - 1, 0), Escape: -1 };
    if (event.key in next) point(next[event.key]);
  };
  point(-1);
}

export default function ({ data: chart, parentElement }) {
  if (!hiddenIn.has(parentElement)) hiddenIn.set(parentElement, new Set());
  const hidden = hiddenIn.get(parentElement);
  const places = chart.panels.map(({ title }) => {
    const label = `${title && `${title}: `}${chart.yTitle} by ${chart.xTitle}. The arrow keys read out the values.`;
    return html(
      "div",
      { class: "panel", role: "group", "aria-label": label, tabindex: 0 },
      title && html("div", { class: "title" }, title),
      svg("svg", { class: "plot", height: chart.height, "aria-hidden": true }),
      html("div", { class: "tip", role: "status" }),
    );
  });
  const withLook = (series) => ({ ...series, ...chart.legend.find(({ name }) => name === series.name) });
  const draw = () =>
    chart.panels.forEach((panel, number) => {
      drawPanel(chart, panel, panel.series.filter(({ name }) => !hidden.has(name)).map(withLook), places[number]);
    });
  const toggle = (entry) => {
    const button = html("button", { "aria-pressed": !hidden.has(entry.name) }, swatchOf(entry), entry.title);
    button.onclick = () => {
      if (!hidden.delete(entry.name)) hidden.add(entry.name);
      button.setAttribute("aria-pressed", !hidden.has(entry.name));
      draw();
    };
    return button;
  };
  const legend = [
    chart.legend.length > 1 ? chart.legend.map(toggle) : [],
    chart.published && html("span", {}, swatch(openDiamond(0, 0, chart.neutral)), "Published"),
    chart.baseline && html("span", {}, swatch(path([[-7, 0], [7, 0]], { stroke: chart.neutral, ...DOTTED })), chart.baseline),
  ];
  const whole = html("div", { class: "lines" }, html("div", { class: "legend" }, legend), html("div", { class: "panels" }, places));
  // The chart is drawn anew as runs come in, which must not cost the keyboard its place.
  const focusable = () => [...parentElement.querySelectorAll("button, .panel")];
  const focused = focusable().indexOf(document.activeElement);
  parentElement.querySelector(":scope > .lines")?.remove();
  parentElement.append(whole);
  focusable()[focused]?.focus({ preventScroll: true });
  const sizes = new ResizeObserver(draw);
  sizes.observe(whole);
  return () => sizes.disconnect();
}
