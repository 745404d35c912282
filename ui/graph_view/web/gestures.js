// Mouse and touch on one pane: pan and zoom, drag a node, hover and click.

import { edgeAt } from "./edges.js";
import { drag, pointer, select, zoom, zoomIdentity } from "./vendor/d3.js";

export const MOST_ZOOM = 400;
// Where nodes are smaller than this they cover the picture, and a drag must pan it.
const LEAST_DRAGGED_RADIUS = 3;
const HOVERED_EDGES = 5000;

/** Returns a function that tells d3 where the camera is, since other panes and links move it too. */
export function listen(pane) {
  const { canvas, view } = pane;
  const slack = (event) => (event.pointerType === "touch" || event.touches ? 10 : 3);
  // One finger scrolls the page, unless the picture fills the window. Two always move the picture.
  const takes = (event) => !event.button && (event.touches?.length !== 1 || view.state.wide);

  const zooming = zoom()
    .filter(takes)
    .scaleExtent([1, MOST_ZOOM])
    .clickDistance(4)
    .on("zoom", ({ transform: { x, y, k }, sourceEvent }) => {
      if (!sourceEvent || pane.syncing) return;
      const { unitX, unitY, middleX, middleY } = pane.fit;
      view.look({ x: (middleX - x) / (unitX * k), y: (middleY - y) / (unitY * k), k });
    });

  const dragging = drag()
    .filter((event) => takes(event) && !(event.touches?.length > 1))
    .container(canvas)
    .clickDistance(4)
    .subject(({ x, y }) => {
      const node = pane.frame.radius < LEAST_DRAGGED_RADIUS ? null : pane.nodeAt([x, y], 0);
      return node === null ? null : { node, x: pane.frame.x[node], y: pane.frame.y[node] };
    })
    .on("drag", ({ subject, x, y }) => {
      pane.dragging ||= Math.hypot(x - subject.x, y - subject.y) > 4;
      const { scaleX, scaleY, shiftX, shiftY } = pane.projection();
      if (pane.dragging) view.pin(subject.node, [(x - shiftX) / scaleX, (y - shiftY) / scaleY]);
    })
    .on("end", () => {
      if (!pane.dragging) return;
      pane.dragging = false;
      view.keepPins();
    });

  function edgeNear(point, reach) {
    const { focus } = view.parts;
    return (focus && edgeAt(focus, pane.frame, point, reach)) ?? edgeAt(pane.look.edges, pane.frame, point, reach);
  }

  select(canvas)
    .call(dragging)
    .call(zooming)
    .style("touch-action", null)
    .on("dblclick.zoom", null)
    .on("click", (event) => {
      const point = pointer(event);
      const node = pane.nodeAt(point, slack(event));
      view.click(node === null ? (edgeNear(point, slack(event) + 1) ?? []) : [node]);
    })
    .on("pointermove", (event) => {
      if (event.buttons || event.pointerType === "touch" || view.cameraMoving || pane.move) return view.tooltip.hide();
      const point = pointer(event);
      const node = pane.nodeAt(point, slack(event));
      const overEdge = pane.look.edges.level.length <= HOVERED_EDGES && edgeNear(point, slack(event) + 1);
      canvas.style.cursor = node !== null || overEdge ? "pointer" : "";
      if (node === null) view.tooltip.hide();
      else view.tooltip.show(pane, node);
    })
    .on("pointerleave", () => view.tooltip.hide());

  return () => {
    const { k, shiftX, shiftY } = pane.projection();
    const now = select(canvas).property("__zoom");
    if (Math.abs(now.x - shiftX) + Math.abs(now.y - shiftY) + Math.abs(now.k - k) < 1e-3) return;
    pane.syncing = true;
    select(canvas).call(zooming.transform, zoomIdentity.translate(shiftX, shiftY).scale(k));
    pane.syncing = false;
  };
}
