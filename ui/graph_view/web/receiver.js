// What Streamlit runs for each message. The server sends only the parts that changed, this view's own code among them,
// so the others are kept here. `pack` in parts.py describes the format.

const ARRAYS = { uint8: Uint8Array, int16: Int16Array, int32: Int32Array, float32: Float32Array };
const partsByKey = new Map();
const programs = new Map();
const views = new WeakMap();
const newest = new WeakMap();

function unpack(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const { values, arrays } = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)));
  let start = bytes.byteOffset + 4 + length;
  for (const [name, type, size] of arrays) {
    values[name] = new ARRAYS[type](bytes.buffer.slice(start, (start += size)));
  }
  return values;
}

// The modules arrive as text, so each import is pointed at an address made for its file.
function load({ stamp, files }) {
  const addresses = {};
  const addressOf = (name) => {
    const text = files[name].replace(/from "\.\/(.+)"/g, (_, other) => `from "${addressOf(other)}"`);
    return (addresses[name] ??= URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
  };
  if (!programs.has(stamp)) programs.set(stamp, import(addressOf("view.js")));
  return programs.get(stamp);
}

export default async function ({ data, parentElement, setStateValue }) {
  const message = unpack(data);
  newest.set(parentElement, message);
  const held = partsByKey.get(message.key) ?? {};
  const parts = {};
  for (const [name, stamp] of Object.entries(message.stamps)) {
    if (held[name]?.stamp !== stamp && message[name]) held[name] = { ...unpack(message[name]), stamp };
    if (held[name]?.stamp === stamp) parts[name] = held[name];
  }
  partsByKey.set(message.key, parts);

  if (Object.keys(message.stamps).some((name) => !parts[name])) {
    // Streamlit drops a message that a newer one overtakes.
    setStateValue("lost", Math.random());
  } else {
    const { View } = await load(parts.code);
    if (!views.has(parentElement)) views.set(parentElement, new View(parentElement, parts.code.files["view.css"]));
    views.get(parentElement).receive(message, parts, (change) => setStateValue("change", change));
  }
  return () => {
    // Streamlit also calls this for a message that was overtaken while the code was loading.
    if (newest.get(parentElement) !== message) return;
    views.get(parentElement)?.close();
    views.delete(parentElement);
  };
}
