// Follows the tables' links within the present session, which alone can see a visitor's own graph.
export default function ({ parentElement, setTriggerValue }) {
  const owner = parentElement.ownerDocument;
  const linkOf = (event) => {
    const plain = !event.button && !event.ctrlKey && !event.metaKey && !event.shiftKey;
    return plain ? event.target.closest?.("a.opens-explore") : null;
  };
  let pressed = null;

  owner.exploreLinks?.abort();
  const listeners = (owner.exploreLinks = new AbortController());
  const on = (type, listener) => owner.addEventListener(type, listener, { signal: listeners.signal });

  // A table that is filling in may be replaced between press and release, and then no click follows.
  on("pointerdown", (event) => (pressed = linkOf(event)));
  on("pointerup", (event) => {
    const link = linkOf(event);
    if (link && pressed && link !== pressed && link.href === pressed.href) setTriggerValue("opened", link.search);
  });
  on("click", (event) => {
    const link = linkOf(event);
    if (!link) return;
    event.preventDefault();
    setTriggerValue("opened", link.search);
  });
  return () => listeners.abort();
}
