'use strict';

const path = require('node:path');
const { addonFile, loadAddon, unwrap } = require('./addon.js');

const EXIT_UNEXPECTED = 4;

/** A preloaded script that touches standard output makes its pipe non-blocking, and the addon's writes would then fail. */
function blockOnOutput() {
  if (!process.env.NODE_OPTIONS && process.execArgv.length === 0) return;
  for (const stream of [process.stdout, process.stderr]) /** @type {any} */ (stream)._handle?.setBlocking?.(true);
}

/**
 * Runs a command line and ends the process, even if a sync is still going on behind it.
 * @param {string[]} args
 * @returns {Promise<never>}
 */
module.exports = async function run(args) {
  try {
    blockOnOutput();
    process.exit(unwrap(await loadAddon().runCli(args, process.execPath, path.resolve(__dirname, '../../..'), addonFile())));
  } catch (error) {
    console.error(`contextsliver: ${/** @type {Error} */ (error).message}`);
    process.exit(args[0] === 'hook' ? 0 : EXIT_UNEXPECTED);
  }
};
