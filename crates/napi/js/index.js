'use strict';

const { fileURLToPath } = require('node:url');
const { loadAddon, unwrap } = require('./addon.js');

/** @param {string | URL | undefined} place */
const asPath = (place) => (place instanceof URL ? fileURLToPath(place) : place);

/** @type {typeof import('./types.js').openIndex} */
async function openIndex(root, { watch = true, settings } = {}) {
  const native = new (loadAddon().NativeIndex)();
  const realRoot = unwrap(await native.open(asPath(root), watch, asPath(settings)));

  // Calls take turns here, so that those that wait do not each hold one of Node's four pool threads.
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @param {() => Promise<string>} work */
  const inTurn = (work) => {
    const result = queue.then(work).then(unwrap);
    queue = result.catch(() => {});
    return result;
  };
  /** @type {(tool: string, args?: object) => Promise<any>} */
  const call = async (tool, args = {}) => {
    const json = JSON.stringify(args);
    return inTurn(() => native.call(tool, json));
  };

  return {
    root: realRoot,
    call,
    task: (args) => call('cs_task', args),
    grep: (args) => call('cs_grep', args),
    read: (args) => call('cs_read', args),
    getContext: (args) => call('cs_get_context', args),
    blastRadius: (args) => call('cs_blast_radius', args),
    searchSymbols: (args) => call('cs_search_symbols', args),
    map: (args) => call('cs_map', args),
    delta: (args) => call('cs_delta', args),
    rename: (args) => call('cs_rename', args),
    memory: (args) => call('cs_memory', args),
    indexStatus: (args) => call('cs_index_status', args),
    indexRepo: (args) => call('cs_index_repo', args),
    close: async () => void (await inTurn(() => native.close())),
  };
}

module.exports = { openIndex };
