// Read the adapter, and say what it is.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

// The exports of an ES module, the members of its default export, or those of a CommonJS `module.exports`.
export async function load(file) {
  const { default: members, ...named } = await import(pathToFileURL(resolve(file)));
  return { ...members, ...named };
}

export function introduce(subject, file) {
  // Node lists the CommonJS files that it has loaded, but not the ES modules.
  const loaded = Object.keys(createRequire(import.meta.url).cache);
  const packageOf = (path) => path.match(/^.*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
  const manifests = [...new Set(loaded.map(packageOf))].filter(Boolean).map((folder) => `${folder}/package.json`);
  const packages = manifests.filter(existsSync).map((manifest) => JSON.parse(readFileSync(manifest, "utf8")));
  const versions = Object.fromEntries(packages.slice(0, 100).map(({ name, version }) => [name, String(version)]));
  return {
    operations: Object.keys(subject).filter((name) => typeof subject[name] === "function"),
    precision: subject.PRECISION ?? "float64",
    limits: subject.LIMITS ?? {},
    versions: { node: process.versions.node, ...versions, ...subject.VERSIONS },
    sources: [resolve(file), ...loaded.filter((path) => !packageOf(path))],
  };
}
