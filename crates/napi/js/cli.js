'use strict';

const path = require('node:path');
const { loadAddon, unwrap } = require('./addon.js');

const EXIT_UNEXPECTED = 4;

/**
 * Runs a command line and ends the process, even if a sync is still going on behind it.
 * @param {string[]} args
 * @returns {Promise<never>}
 */
module.exports = async function run(args) {
  try {
    process.exit(unwrap(await loadAddon().runCli(args, process.execPath, path.resolve(__dirname, '../../..'))));
  } catch (error) {
    console.error(`contextsliver: ${/** @type {Error} */ (error).message}`);
    process.exit(args[0] === 'hook' ? 0 : EXIT_UNEXPECTED);
  }
};
