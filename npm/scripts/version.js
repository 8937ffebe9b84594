'use strict';
// Sets the version everywhere, and writes each npm/<platform>/package.json afresh from targets.json.

const fs = require('node:fs');
const path = require('node:path');
const { platformPackage } = require('../../crates/napi/js/platform.js');
const { addonName, main, readJson, readText, root, targets, writeJson } = require('./common.js');

const NUMBER = '(0|[1-9]\\d*)';
/** Semantic versions without build metadata, which npm drops and Cargo keeps: the addon would not match its package. */
const VERSION = new RegExp(`^${NUMBER}\\.${NUMBER}\\.${NUMBER}(-(${NUMBER}|\\d*[a-z-][\\da-z-]*)(\\.(${NUMBER}|\\d*[a-z-][\\da-z-]*))*)?$`, 'i');

/**
 * @param {{ name: string, version: string, license: string, engines: object }} manifest The main package's.
 * @param {string} platform
 */
function platformManifest({ name, version, license, engines }, platform) {
  const [os, cpu, abi] = platform.split('-');
  return {
    name: platformPackage(platform),
    version,
    description: `The native addon of ${name} for ${platform}. Install ${name} instead.`,
    license,
    engines,
    main: addonName(platform),
    os: [os],
    cpu: [cpu],
    libc: os === 'linux' ? [abi === 'gnu' ? 'glibc' : abi] : undefined,
  };
}

main((version = '') => {
  if (!VERSION.test(version)) throw new Error('usage: npm run release:version -- 1.2.3[-beta.1]');

  const manifest = { ...readJson('package.json'), version };
  const lock = readJson('package-lock.json');
  lock.version = lock.packages[''].version = version;
  writeJson(path.join(root, 'package.json'), manifest);
  writeJson(path.join(root, 'package-lock.json'), lock);
  for (const { platform } of targets) writeJson(path.join(root, 'npm', platform, 'package.json'), platformManifest(manifest, platform));

  const patterns = {
    'Cargo.toml': /(?<=^\[workspace\.package\][^[]*^version = ")[^"]+/m,
    // Only the workspace's own crates have no source.
    'Cargo.lock': /(?<=^version = ")[^"]+(?="\r?\n(?!source = ))/gm,
  };
  for (const [file, pattern] of Object.entries(patterns)) fs.writeFileSync(path.join(root, file), readText(file).replace(pattern, version));
});
