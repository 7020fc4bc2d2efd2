// Messages as bytes: one line of JSON, then the arrays that it points to.
import { readSync, writeSync } from "node:fs";

export const VERSION = 1;
const TYPES = { float64: Float64Array, float32: Float32Array, int64: BigInt64Array, int32: Int32Array };
// A list this short may hold unlike things, such as a mean and a covariance, so it is not joined into one array.
const SHORT = 8;
const DEEPEST = 32;

// Each request and its payload, until the file ends.
export function* requests(file) {
  const chunk = Buffer.alloc(1 << 16);
  let unread = Buffer.alloc(0);
  for (;;) {
    while (!unread.includes("\n")) {
      const count = readSync(file, chunk);
      if (count === 0) return;
      unread = Buffer.concat([unread, chunk.subarray(0, count)]);
    }
    const end = unread.indexOf("\n");
    const request = JSON.parse(unread.toString("utf8", 0, end));
    const payload = Buffer.alloc(request.bytes);
    for (let filled = unread.copy(payload, 0, end + 1), count; filled < payload.length; filled += count) {
      if ((count = readSync(file, payload, filled, payload.length - filled, null)) === 0) return;
    }
    unread = unread.subarray(end + 1 + payload.length);
    yield [request, payload];
  }
}

// Rebuild a parsed line's value. `special` builds the objects other than arrays that are marked "$".
export function decode(value, payload, special) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => decode(item, payload, special));
  if (value.$) return value.$ === "array" ? readArray(value, payload) : special(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item, payload, special)]));
}

function readArray({ dtype, shape, offset }, payload) {
  const values = new TYPES[dtype](shape.reduce((product, length) => product * length, 1));
  payload.copy(new Uint8Array(values.buffer), 0, offset); // Copied, since it need not be aligned.
  let next = 0;
  const nested = (axis) =>
    axis === shape.length ? Number(values[next++]) : Array.from({ length: shape[axis] }, () => nested(axis + 1));
  return nested(0);
}

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);
const isNumber = (value) => typeof value === "number" || typeof value === "bigint";

// The shape and the values of a number, a vector or a matrix. Null for anything else.
export function numbers(value) {
  if (isNumber(value)) return { shape: [], values: Float64Array.of(Number(value)) };
  if (!isList(value)) return null;
  const width = isList(value[0]) ? [value[0].length] : [];
  const values = new Float64Array(value.length * (width[0] ?? 1));
  let next = 0;
  for (const row of width.length ? value : [value]) {
    if (width.length && !(isList(row) && row.length === width[0])) return null;
    for (const item of row) {
      if (!isNumber(item)) return null;
      values[next++] = Number(item);
    }
  }
  return { shape: [value.length, ...width], values };
}

// Throws before it writes anything, if it throws at all.
export function send(file, message) {
  const buffers = [];
  let bytes = 0;

  function plain(value, depth) {
    if (value === undefined || value === null) return null;
    if (typeof value === "boolean" || typeof value === "string") return value;
    // A larger one would be written as a whole number, of more than 64 bits.
    if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    if (depth > DEEPEST) throw new TypeError("the result holds itself, or is nested too deeply");
    const array = Array.isArray(value) && value.length <= SHORT ? null : numbers(value);
    if (array) {
      const pointer = { $: "array", dtype: "float64", shape: array.shape, offset: bytes };
      buffers.push(new Uint8Array(array.values.buffer));
      bytes += array.values.byteLength;
      return pointer;
    }
    if (isList(value)) return Array.from(value, (item) => plain(item, depth + 1));
    if (typeof value !== "object" || "$" in value) return `<${typeof value}>`;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item, depth + 1)]));
  }

  const line = JSON.stringify({ ...plain(message, 0), bytes });
  for (const buffer of [Buffer.from(`${line}\n`), ...buffers]) {
    for (let written = 0; written < buffer.length; ) written += writeSync(file, buffer, written);
  }
}
