// The distributions of jStat.
import { createRequire } from "node:module";

// Looked for from the folder that the suite runs in, and on NODE_PATH, since this file lies outside your project.
const jStat = createRequire(`${process.cwd()}/`)("jstat");

// Each family's distribution, and its arguments.
const same = (...parameters) => parameters;
const FAMILIES = {
  gaussian: [jStat.normal, (mean, variance) => [mean, Math.sqrt(variance)]],
  lognormal: [jStat.lognormal, (logMean, logVariance) => [logMean, Math.sqrt(logVariance)]],
  exponential: [jStat.exponential, (mean) => [1 / mean]],
  gamma: [jStat.gamma, same],
  weibull: [jStat.weibull, (shape, scale) => [scale, shape]],
  beta: [jStat.beta, same],
  student_t: [jStat.studentt, same],
  pareto: [jStat.pareto, (shape, scale) => [scale, shape]],
  poisson: [jStat.poisson, same],
  binomial: [jStat.binomial, same],
  negative_binomial: [jStat.negbin, same],
  hypergeometric: [jStat.hypgeom, (good, bad, picks) => [good + bad, good, picks]],
};
const COUNTS = ["poisson", "binomial", "negative_binomial", "hypergeometric"];

const operations = {};
for (const [family, [law, convert]] of Object.entries(FAMILIES)) {
  const converted = (parameters) => {
    // JavaScript would make NaN of an array, or join it as text.
    if (parameters.some(Array.isArray)) throw new TypeError("jStat takes one value of each parameter");
    return convert(...parameters);
  };
  const methods = { [COUNTS.includes(family) ? "pmf" : "pdf"]: "pdf", cdf: "cdf", ppf: "inv" };
  for (const [ending, method] of Object.entries(methods).filter(([, method]) => law[method])) {
    operations[`${family}_${ending}`] = (x, ...parameters) => {
      const given = converted(parameters);
      const at = (point) => (Array.isArray(point) ? point.map(at) : law[method](point, ...given));
      return at(x);
    };
  }
  if (law.sample) {
    // It draws from Math.random, which the suite seeds.
    operations[`${family}_rng`] = (...parameters) => {
      const given = converted(parameters.slice(0, -2));
      return Array.from({ length: parameters.at(-2) }, () => law.sample(...given));
    };
  }
}
export default operations;
