'use strict';

const fs = require('node:fs');

/** @returns {boolean} */
function isMusl() {
  // Asking Node for a report takes longer than everything else in the launcher together.
  try {
    return fs.readFileSync('/proc/self/maps', 'latin1').includes('/ld-musl-');
  } catch {
    const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
    return !report.header.glibcVersionRuntime;
  }
}

/**
 * This machine as the platform packages name it, such as `linux-x64-gnu`.
 * @returns {string}
 */
function currentPlatform() {
  const base = `${process.platform}-${process.arch}`;
  if (process.platform === 'linux') return `${base}-${isMusl() ? 'musl' : 'gnu'}`;
  return process.platform === 'win32' ? `${base}-msvc` : base;
}

/**
 * The package that holds a platform's addon. npm refuses new unscoped names of this form as spam.
 * @param {string} platform
 */
const platformPackage = (platform) => `@contextsliver/${platform}`;

module.exports = { currentPlatform, platformPackage };
