'use strict';
// Publishes the staged tarballs. Trusted publishing adds provenance by itself.

const fs = require('node:fs');
const path = require('node:path');
const { platformPackage } = require('../../crates/napi/js/platform.js');
const { main, readJson, runNpm, targets } = require('./common.js');

/**
 * The main package goes last, so that nobody can install it before its addons. What is already there is skipped,
 * so that a release that broke off can be run again.
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} env For npm.
 */
async function publish(folder, env) {
  const { name, version } = readJson('package.json');
  const names = [...targets.map(({ platform }) => platformPackage(platform)), name];
  /** @param {string} each */
  const tarball = (each) => path.resolve(folder, `${each.replace('@', '').replace('/', '-')}-${version}.tgz`);
  const missing = names.map(tarball).filter((file) => !fs.existsSync(file));
  if (missing.length > 0) throw new Error(`nothing was published, as these are missing: ${missing.join(', ')}`);

  const options = { cwd: folder, env };
  for (const each of names) {
    const found = await runNpm('npm', ['view', `${each}@${version}`, 'version'], options).catch(() => '');
    if (!found) await runNpm('npm', ['publish', tarball(each), '--access=public', `--tag=${version.includes('-') ? 'next' : 'latest'}`], options);
    console.log(`${found ? 'already there' : 'published'}: ${each}@${version}`);
  }
}

if (require.main === module) {
  main((folder) => {
    if (!folder) throw new Error('usage: npm run release:publish -- TARBALL_FOLDER');
    return publish(folder, process.env);
  });
}

module.exports = { publish };
