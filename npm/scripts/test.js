'use strict';
// Runs __test__/*.test.mjs, passing its arguments to the runner. Neither Node 20 nor cmd.exe expands a pattern, and
// given the folder, the runner would take fixtures for tests.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('./common.js');

const names = fs.readdirSync(path.join(root, '__test__')).filter((name) => name.endsWith('.test.mjs'));
const args = ['--test', ...process.argv.slice(2), ...names.map((name) => `__test__/${name}`)];
process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1;
