// The arguments that cannot travel as plain data, built on the subject's side.

// Math.random cannot be seeded, so the host has its own generator: xoshiro128**, whose state is the seed's four words.
const state = Int32Array.of(1, 2, 3, 4);
const rotated = (word, bits) => (word << bits) | (word >>> (32 - bits));

function nextWord() {
  const word = Math.imul(rotated(Math.imul(state[1], 5), 7), 9);
  const shifted = state[1] << 9;
  state[2] ^= state[0];
  state[3] ^= state[1];
  state[1] ^= state[2];
  state[0] ^= state[3];
  state[2] ^= shifted;
  state[3] = rotated(state[3], 11);
  return word;
}

export function seed(words) {
  state.set(words);
  // The first word depends on a quarter of the state alone.
  for (let i = 0; i < 16; i++) nextWord();
}

// A uniform number of 53 bits, from 0 and below 1.
export const rng = () => ((nextWord() >>> 5) * 2 ** 26 + (nextWord() >>> 6)) / 2 ** 53;

const CORRELATIONS = {
  rbf: (r) => Math.exp((-r * r) / 2),
  matern12: (r) => Math.exp(-r),
  matern32: (r, s = Math.sqrt(3) * r) => (1 + s) * Math.exp(-s),
  matern52: (r, s = Math.sqrt(5) * r) => (1 + s + (s * s) / 3) * Math.exp(-s),
};

// A correct kernel, with its parameters in view for libraries that build their own.
function kernel({ name, lengthscale, variance }) {
  const points = (X) => Array.from(X, (point) => (typeof point === "number" ? [point] : point));
  // Subtracting first keeps the distance exact at any offset.
  const distance = (a, b) => Math.sqrt(a.reduce((sum, x, i) => sum + ((x - b[i]) / lengthscale) ** 2, 0));
  const covariances = (X1, X2) => {
    const right = points(X2);
    return points(X1).map((a) => right.map((b) => variance * CORRELATIONS[name](distance(a, b))));
  };
  return Object.assign(Object.defineProperty(covariances, "name", { value: name }), { lengthscale, variance });
}

export function build(marked) {
  if (marked.$ === "rng") return rng;
  if (marked.$ === "kernel") return kernel(marked);
  return (length) => Array.from({ length }, () => marked.low + (marked.high - marked.low) * rng());
}
