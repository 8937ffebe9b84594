'use strict';
// The licence notices of what the packages contain.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { readJson, readText, root } = require('./common.js');

/**
 * @typedef {object} Crate
 * @property {string} id
 * @property {string} name
 * @property {string} version
 * @property {string | null} license
 * @property {string | null} license_file
 * @property {string | null} repository
 * @property {string | null} source Null in the workspace.
 * @property {string} manifest_path
 * @property {string[]} authors
 * @property {{ kind: string[] }[]} targets
 *
 * @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Dependencies
 * @typedef {{ title: string, texts: string[] }} Notice
 */

const LICENCE_FILE = /^(licen[cs]e|unlicense|copying|copyright|notice)(?!.*\.(rs|py|sh)$)/i;

/** @type {(program: string, ...args: string[]) => string} */
const output = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });

/**
 * The outside crates that end up in the addon. Macros, build scripts and tests leave no code of theirs in it.
 * @param {string} triple
 * @returns {Crate[]}
 */
function linkedCrates(triple) {
  /** @type {{ packages: Crate[], resolve: { nodes: Dependencies[] } }} */
  const { packages, resolve } = JSON.parse(output('cargo', 'metadata', '--locked', '--format-version=1', `--filter-platform=${triple}`));
  const libraries = packages.filter(({ targets }) => !targets.some(({ kind }) => kind.includes('proc-macro')));
  const linked = new Set(libraries.filter(({ name }) => name === 'sliver-napi'));
  for (const { id } of linked) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      const library = libraries.find((crate) => crate.id === pkg);
      if (library && dep_kinds.some(({ kind }) => kind === null)) linked.add(library);
    }
  }
  return libraries.filter((crate) => linked.has(crate) && crate.source);
}

/**
 * @param {Crate} crate
 * @returns {Notice[]}
 */
function crateNotices({ name, version, license, license_file, repository, manifest_path, authors }) {
  const folder = path.dirname(manifest_path);
  const title = `${name} ${version} (${license ?? 'see below'})${repository ? `, source at ${repository}` : ''}`;
  // Subfolders too: C code that a crate bundles has licences of its own.
  const texts = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file === license_file || LICENCE_FILE.test(path.basename(file)))
    .filter((file) => fs.statSync(path.join(folder, file)).isFile())
    .toSorted()
    .map((file) => readText(folder, file));
  if (texts.length === 0) {
    if (!license?.split(/ OR |\//).includes('MIT')) throw new Error(`${name} has no licence file, and is not under MIT but ${license}`);
    const holders = authors.join(', ') || `the authors of ${name}`;
    texts.push(`The crate has no licence file. Its manifest gives this licence and these authors.\n\n${readText('LICENSE').replace(/^Copyright .*/m, () => `Copyright (c) ${holders}`)}`);
  }
  if (name !== 'libsqlite3-sys') return [{ title, texts }];
  const [blessing] = readText(folder, 'sqlite3/sqlite3.h').split(/^\*{10}/m);
  return [{ title, texts }, { title: 'SQLite (public domain)', texts: [blessing.replace(/^[/*]+ ?/gm, '')] }];
}

/**
 * Each text once, under everything that it covers.
 * @param {Notice[]} notices
 * @returns {string}
 */
function format(notices) {
  /** @type {Map<string, Set<string>>} */
  const covered = new Map();
  for (const { title, texts } of notices) {
    for (const text of texts.map((raw) => raw.replaceAll('\r\n', '\n').trim())) covered.set(text, (covered.get(text) ?? new Set()).add(title));
  }
  const sections = [...covered].map(([text, titles]) => `${'='.repeat(80)}\n${[...titles].join('\n')}\n${'-'.repeat(80)}\n${text}\n`);
  return ['This package contains the following work by others.\n', ...sections].join('\n');
}

/**
 * @param {string} folder A platform's staged package.
 * @param {string} triple
 */
function writeAddonNotices(folder, triple) {
  const sysroot = output('rustc', '--print=sysroot').trim();
  fs.copyFileSync(path.join(sysroot, 'share/doc/rust/COPYRIGHT-library.html'), path.join(folder, 'RUST-NOTICES.html'));
  const std = { title: 'The Rust standard library (MIT OR Apache-2.0)', texts: ['See RUST-NOTICES.html.'] };
  fs.writeFileSync(path.join(folder, 'THIRD-PARTY-NOTICES.txt'), format([std, ...linkedCrates(triple).flatMap(crateNotices)]));
}

/** @param {string} folder The staged main package. */
function writePageNotices(folder) {
  const { version, license } = readJson('node_modules/cytoscape/package.json');
  const cytoscape = { title: `cytoscape ${version} (${license})`, texts: [readText('node_modules/cytoscape/LICENSE')] };
  fs.writeFileSync(path.join(folder, 'THIRD-PARTY-NOTICES.txt'), format([cytoscape]));
}

module.exports = { writeAddonNotices, writePageNotices };
