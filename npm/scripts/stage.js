'use strict';
// Makes the tarballs of a release. The checkout's manifest cannot be the published one: it builds on install, and
// `npm ci` would fail if it listed platform packages that are not published yet.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { platformPackage } = require('../../crates/napi/js/platform.js');
const { installPageLibrary } = require('./build.js');
const { addonName, main, readJson, root, runNpm, targets, writeJson } = require('./common.js');
const { writeAddonNotices, writePageNotices } = require('./notices.js');

/**
 * @param {string} folder
 * @param {object} manifest
 */
function startPackage(folder, manifest) {
  // The registry accepts provenance only if this names the repository that built the package.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
  const origin = server && name ? { repository: { type: 'git', url: `git+${server}/${name}.git` } } : {};
  writeJson(path.join(folder, 'package.json'), { ...manifest, ...origin });
  fs.copyFileSync(path.join(root, 'LICENSE'), path.join(folder, 'LICENSE'));
}

/** @param {string} folder */
function stageMain(folder) {
  const { private: _private, scripts: _scripts, devDependencies: _tools, files, ...manifest } = readJson('package.json');
  const optionalDependencies = Object.fromEntries(targets.map(({ platform }) => [platformPackage(platform), manifest.version]));
  startPackage(folder, { ...manifest, optionalDependencies });
  for (const file of [...files, 'README.md'].filter((name) => fs.existsSync(path.join(root, name)))) {
    fs.cpSync(path.join(root, file), path.join(folder, file), { recursive: true, filter: (source) => !/\.(node|partial)$/.test(source) });
  }
  writePageNotices(folder);
}

/**
 * @param {string} addons A folder with the addon of every platform.
 * @param {string} out Where the tarballs go.
 * @param {NodeJS.ProcessEnv} env For npm.
 */
async function stage(addons, out, env) {
  const missing = targets.map(({ platform }) => addonName(platform)).filter((name) => !fs.existsSync(path.join(addons, name)));
  if (missing.length > 0) throw new Error(`${addons} lacks ${missing.join(', ')}`);

  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'contextsliver-stage-'));
  try {
    installPageLibrary();
    stageMain(path.join(scratch, 'main'));
    for (const { platform, triple } of targets) {
      const folder = path.join(scratch, platform);
      startPackage(folder, readJson('npm', platform, 'package.json'));
      fs.copyFileSync(path.join(addons, addonName(platform)), path.join(folder, addonName(platform)));
      writeAddonNotices(folder, triple);
    }
    fs.mkdirSync(out, { recursive: true });
    const folders = fs.readdirSync(scratch).map((name) => `./${name}`);
    await runNpm('npm', ['pack', '--pack-destination', path.resolve(out), ...folders], { cwd: scratch, env });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

if (require.main === module) {
  main((addons, out) => {
    if (!out) throw new Error('usage: npm run release:stage -- ADDON_FOLDER TARBALL_FOLDER');
    return stage(addons, out, process.env);
  });
}

module.exports = { stage, stageMain };
