// Puts the dependencies that a key pins into a copy of its corpus. No package runs a script or is built.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cached } from '../corpus.mjs';

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: ['ignore', 2, 2] });

function installNpm({ npm }, out) {
  fs.writeFileSync(path.join(out, 'package.json'), JSON.stringify(npm['']));
  fs.writeFileSync(path.join(out, 'package-lock.json'), JSON.stringify({ lockfileVersion: 3, packages: npm }));
  run(out, 'npm', 'ci', '--ignore-scripts', '--legacy-peer-deps', '--omit=optional', '--no-audit', '--no-fund', '--no-bin-links');
}

// uv can install for a version of Python that is not on the machine.
function installPython({ python, pip }, out) {
  const target = `.venv/lib/python${python}/site-packages`;
  run(out, 'uv', 'pip', 'install', '-q', '--no-deps', '--only-binary=:all:', '--python-version', python, '--target', target, ...pip);
  fs.writeFileSync(path.join(out, '.venv/pyvenv.cfg'), `version = ${python}\n`);
}

export function addDependencies(install, root) {
  const digest = createHash('sha256').update(JSON.stringify(install)).digest('hex').slice(0, 16);
  const store = cached(`dependencies-${digest}`, (_, out) => (install.npm ? installNpm : installPython)(install, out));
  const folder = install.npm ? 'node_modules' : '.venv';
  fs.cpSync(path.join(store, folder), path.join(root, folder), { recursive: true });
  for (const [name, target] of Object.entries(install.links ?? {})) {
    const link = path.join(root, 'node_modules', name);
    fs.rmSync(link, { recursive: true, force: true });
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(path.join(root, target), link);
  }
}
