'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { version } = require('../../../package.json');
const { currentPlatform } = require('./platform.js');

/**
 * Every promise gives JSON text for `unwrap`.
 * @typedef {object} NativeIndex
 * @property {(root: string | undefined, watch: boolean) => Promise<string>} open
 * @property {(tool: string, args: string) => Promise<string>} call
 * @property {() => Promise<string>} close
 *
 * @typedef {object} Addon
 * @property {() => string} version
 * @property {(args: string[], node: string, packageFolder: string) => Promise<string>} runCli
 * @property {new () => NativeIndex} NativeIndex
 */

/** @type {Record<number, string>} By exit code. */
const ERROR_CODES = { 1: 'NOT_FOUND', 2: 'IO', 3: 'DENIED', 4: 'UNEXPECTED', 64: 'USAGE' };

/**
 * Loads the addon that was built here, or else the one in this platform's package.
 * @returns {Addon}
 */
function loadAddon() {
  const platform = currentPlatform();
  const built = path.join(__dirname, `contextsliver.${platform}.node`);
  try {
    /** @type {Addon} */
    const addon = require(fs.existsSync(built) ? built : `contextsliver-${platform}`);
    if (addon.version() !== version) throw new Error(`it is version ${addon.version()}, not ${version}`);
    return addon;
  } catch (cause) {
    const reason = /** @type {Error} */ (cause).message.split('\n')[0];
    throw new Error(
      `cannot load the native addon for ${platform} (Node ${process.versions.node}): ${reason}\n` +
        `Install it with \`npm install contextsliver-${platform}@${version}\`; npm sometimes skips optional packages.\n` +
        'In a checkout, or on a platform with no prebuilt addon, install Rust and run `npm run build`.',
      { cause },
    );
  }
}

/**
 * The value of the addon's answer. An error in it is thrown.
 * @param {string} answer
 * @returns {any}
 */
function unwrap(answer) {
  const { value, error, code } = JSON.parse(answer);
  if (error !== undefined) throw Object.assign(new Error(error), { code: ERROR_CODES[code] });
  return value;
}

module.exports = { loadAddon, unwrap };
