// The subject's side of the protocol, for JavaScript: `node serve.mjs ADAPTER.js`. It needs only Node.js.
import { openSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";

import { build, rng, seed } from "./arguments.mjs";
import { introduce, load } from "./loading.mjs";
import { decode, numbers, requests, send, VERSION } from "./wire.mjs";

// Seconds after which a batch of repeats is answered, so that the time limit bounds one call and not many.
const REPLY_EVERY = 0.05;
const now = () => performance.now() / 1000;

class Declined extends Error {}

function decline(reason = "not implemented") {
  throw new Declined(reason);
}

async function answer(subject, request, payload) {
  if (request.seed) seed(request.seed);
  if (request.driver) decline("objects can be checked only in Python");
  const given = decode(request.arguments, payload, build);
  const call = () => subject[request.operation](...given);
  const started = now();
  const reply = request.repeat ? await repeat(call, request.repeat, request.parts) : { result: await call() };
  reply.seconds = now() - started;
  if (request.watch) {
    const sent = decode(request.arguments, payload, build);
    const differs = (i) => typeof sent[i] !== "function" && !isDeepStrictEqual(sent[i], given[i]);
    reply.changed = [...sent.keys()].filter(differs);
  }
  return reply;
}

async function repeat(call, times, parts) {
  const deadline = now() + REPLY_EVERY;
  const calls = [];
  do {
    const result = await call();
    const members = (parts > 1 && Array.isArray(result) ? result : [result]).map(numbers);
    if (members.length !== parts || members.includes(null)) return { result }; // For the suite to say what is wrong.
    calls.push(members);
  } while (calls.length < times && now() < deadline);
  return { parts: calls[0].map((_, part) => joined(calls.map((members) => members[part].values))) };
}

function joined(arrays) {
  const lengths = Float64Array.from(arrays, (array) => array.length);
  const values = new Float64Array(lengths.reduce((sum, length) => sum + length));
  let next = 0;
  for (const array of arrays) {
    values.set(array, next);
    next += array.length;
  }
  return { values, lengths };
}

function failure(error) {
  const message = error instanceof Declined ? error.message : String(error);
  const kind = error instanceof Declined ? "declined" : /allocation failed/i.test(message) ? "memory" : "raised";
  const frames = String(error?.stack).split("\n").filter((line) => /^\s+at /.test(line));
  const trace = frames.filter((line) => !/\/js_host\/|node:internal/.test(line)).slice(0, 6).join("\n");
  // A package, and not a file of the subject's own.
  const missing = message.match(/Cannot find (?:module|package) '([^./'][^']*)'/)?.[1] ?? "";
  return { error: { kind, message, trace, missing } };
}

const incoming = openSync(process.env.STOCHCHECK_REQUESTS, "r");
const replies = openSync(process.env.STOCHCHECK_REPLIES, "w");
// Before the adapter loads, since a library may keep the Math.random that it finds then.
Math.random = rng;
globalThis.decline = decline;

let subject;
try {
  subject = await load(process.argv[2]);
  send(replies, { protocol: VERSION, ...introduce(subject, process.argv[2]) });
} catch (error) {
  send(replies, { protocol: VERSION, ...failure(error) });
  process.exit();
}
for (const [request, payload] of requests(incoming)) {
  try {
    send(replies, await answer(subject, request, payload));
  } catch (error) {
    send(replies, failure(error));
  }
}
process.exit(); // The subject's timers would keep it alive.
