import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';

import { ENCODINGS, LAUNCHER, POSIX_ONLY, Repo, assertHas, assertLacks, mapValues } from './support/repo.mjs';
import { LOGIN_BODY, SAMPLE, steps } from './support/sample.mjs';

const ALL_CLIENTS = ['--client', 'cursor,vscode,codex,gemini,opencode', '--hooks'];
const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'];
const START = { command: process.execPath, args: [LAUNCHER, 'start'] };

const withServer = (key) => `{
  // Keep this comment.
  "${key}": {
    "other": { "command": "other-server" } /* And this one. */
  },
  "theme": "dark"
}
`;
/** Files as a user had them before init. */
const OWN = {
  '.mcp.json': withServer('mcpServers'),
  '.cursor/mcp.json': withServer('mcpServers'),
  '.vscode/mcp.json': withServer('servers'),
  '.gemini/settings.json': withServer('mcpServers'),
  'opencode.jsonc': withServer('mcp'),
  '.codex/config.toml':
    '# Keep this comment.\nmodel = "any"\n\n[mcp_servers.other]\ncommand = "other-server" # And this one.\n',
  '.claude/settings.json': `{
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "hooks": [{ "type": "command", "command": "other-hook" }] }
    ]
  }
}
`,
  'CLAUDE.md': '# Rules\n\nBe brief.\n',
  'AGENTS.md': '# Rules\nNo line end here',
};

/** Every file's bytes and every folder, outside `.sliver/`. */
function snapshot(repo) {
  const names = fs.readdirSync(repo.root, { recursive: true }).filter((name) => !name.startsWith('.sliver'));
  const content = (file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : 'folder');
  return Object.fromEntries(names.map((name) => [name, content(repo.path(name))]));
}

/** Runs init twice and then uninstall, calling `check` while it is installed. */
function roundTrip(repo, check = () => {}) {
  const before = snapshot(repo);
  assertLacks(repo.cli('init', '--no-index', ...ALL_CLIENTS), /left .* alone/i);
  const installed = snapshot(repo);
  check();
  repo.cli('init', '--no-index', ...ALL_CLIENTS);
  assert.deepEqual(snapshot(repo), installed, 'a second init changes nothing');
  repo.cli('uninstall');
  assert.deepEqual(snapshot(repo), before, 'uninstall restores every byte');
  assert.ok(!repo.has('.sliver'));
}

describe('init', () => {
  test('indexes, sets up Claude Code alone, and says what to do next', () => {
    const repo = new Repo().commit();
    assertHas(repo.cli('init'), '9 files', '5 typescript', /restart/i);
    assert.deepEqual(JSON.parse(repo.read('.mcp.json')), { mcpServers: { contextsliver: START } });
    const untracked = repo.git('ls-files', '--others', '--exclude-standard').split('\n');
    assert.deepEqual(untracked.toSorted(), ['.mcp.json', ...INSTRUCTIONS].toSorted());
    for (const file of INSTRUCTIONS) {
      assertHas(repo.read(file), file === 'CLAUDE.md' ? '@AGENTS.md' : 'contextsliver tools');
      assert.ok(repo.read(file).trimEnd().split('\n').length <= 12, file);
    }
  });

  test('writes each client its own shape of entry', () => {
    const repo = new Repo({});
    roundTrip(repo, () => {
      const inWorkspace = [...START.args, '--root', '${workspaceFolder}'];
      for (const [file, key, entry] of [
        ['.cursor/mcp.json', 'mcpServers', { ...START, args: inWorkspace }],
        ['.vscode/mcp.json', 'servers', { type: 'stdio', ...START }],
        ['.gemini/settings.json', 'mcpServers', START],
        ['opencode.json', 'mcp', { type: 'local', command: [START.command, ...START.args] }],
      ]) {
        assert.deepEqual(JSON.parse(repo.read(file))[key], { contextsliver: entry }, file);
      }
      assertHas(
        repo.read('.codex/config.toml'),
        /^\[mcp_servers\.contextsliver\]\ncommand = .*\nargs = \[.*"start"\]$/m,
      );
      assertHas(repo.read('GEMINI.md'), 'contextsliver tools');
    });
  });

  test('finds the clients in use, in the project and in the home folder', () => {
    const repo = new Repo({ '.vscode/settings.json': '{}', 'GEMINI.md': '' });
    const { root: home } = new Repo({ '.codex/config.toml': '' });
    repo.run(['init', '--no-index'], { env: { ...process.env, HOME: home, USERPROFILE: home } });
    const configs = [
      '.vscode/mcp.json',
      '.gemini/settings.json',
      '.codex/config.toml',
      '.cursor/mcp.json',
      'opencode.json',
    ];
    assert.deepEqual(
      configs.filter((file) => repo.has(file)),
      configs.slice(0, 3),
    );
    assert.equal(fs.readFileSync(path.join(home, '.codex/config.toml'), 'utf8'), '');
  });

  for (const client of ['cline', 'windsurf']) {
    test(`prints the entry for ${client}, with the root`, () => {
      const repo = new Repo({});
      const [printed] = /^{$.*^}$/ms.exec(repo.cli('init', '--no-index', '--client', client));
      assert.deepEqual(JSON.parse(printed).mcpServers.contextsliver.args, [...START.args, '--root', repo.root]);
    });
  }

  test('does not let a new CLAUDE.md hide AGENTS.md', () => {
    const repo = new Repo({ 'AGENTS.md': '# Rules\n' });
    roundTrip(repo, () => {
      assertHas(repo.read('CLAUDE.md'), /^@AGENTS\.md$/m);
      assertHas(repo.read('AGENTS.md'), 'contextsliver tools');
      assert.doesNotMatch(repo.read('CLAUDE.md'), /contextsliver tools/);
    });
  });

  test('writes one block when CLAUDE.md is a link to AGENTS.md', POSIX_ONLY, () => {
    const repo = new Repo({ 'AGENTS.md': '# Rules\n' });
    fs.symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
    roundTrip(repo, () => assert.equal(repo.read('AGENTS.md').match(/contextsliver:start/g).length, 1));
    assert.equal(fs.readlinkSync(repo.path('CLAUDE.md')), 'AGENTS.md');
  });

  test('points an old entry at this install, and keeps its flags and environment', () => {
    const old = { command: 'npx', args: ['contextsliver', 'start', '--gateway'], env: { A: '1' } };
    const repo = new Repo({ '.mcp.json': JSON.stringify({ mcpServers: { contextsliver: old } }) });
    repo.cli('init', '--no-index');
    const { contextsliver } = JSON.parse(repo.read('.mcp.json')).mcpServers;
    assert.deepEqual(contextsliver, { ...old, ...START, args: [...START.args, '--gateway'] });
  });

  test('leaves a file that it cannot parse alone, says so, and does the rest', () => {
    const broken = {
      '.mcp.json': '{ "mcpServers": ',
      '.cursor/mcp.json': '[]',
      '.vscode/mcp.json': '{ "servers": 3 }',
      '.codex/config.toml': '[unclosed',
      '.claude/settings.json': '{ "hooks": { "PreToolUse": "none" } }',
      'CLAUDE.md': '<!-- contextsliver:start -->\nMy own notes.\n',
    };
    const repo = new Repo(broken);
    const output = repo.cli('init', '--no-index', ...ALL_CLIENTS);
    for (const [file, text] of Object.entries(broken)) {
      assert.equal(repo.read(file), text);
      assertHas(output, new RegExp(`${file} alone`));
    }
    assertHas(repo.read('.gemini/settings.json'), 'contextsliver');
  });
});

describe('init merges, and uninstall restores', () => {
  const plain = new Repo(OWN);
  plain.cli('init', '--no-index', ...ALL_CLIENTS);

  for (const [name, encode] of Object.entries({ 'plain UTF-8': Buffer.from, ...ENCODINGS })) {
    test(`files saved with ${name}`, () => {
      const repo = new Repo(mapValues(OWN, encode));
      roundTrip(repo, () => {
        for (const [file, text] of Object.entries(OWN)) {
          assertHas(
            plain.read(file),
            'contextsliver',
            ...text.match(/Keep this comment|And this one|other-\w+|Rules/g),
          );
          assert.deepEqual(fs.readFileSync(repo.path(file)), encode(plain.read(file)), file);
        }
      });
    });
  }

  for (const [name, files] of Object.entries({
    'empty files': { '.mcp.json': '', '.codex/config.toml': '', 'CLAUDE.md': '' },
    'empty objects': { '.mcp.json': '{}\n', '.claude/settings.json': '{}' },
    'empty lists of servers': { '.mcp.json': '{\n  "mcpServers": {}\n}\n', '.codex/config.toml': '[mcp_servers]\n' },
    'JSON on one line': { '.mcp.json': '{"mcpServers":{"other":{"command":"x"}}}' },
    'tabs and trailing commas': { '.vscode/mcp.json': '{\n\t"servers": {\n\t\t"other": {},\n\t},\n}\n' },
    'only comments': { '.vscode/mcp.json': '// Mine.\n', '.codex/config.toml': '# Mine.\n' },
    'TOML with no last line end': { '.codex/config.toml': 'model = "any"' },
    'TOML that ends in a comment': { '.codex/config.toml': 'model = "any"\n# model = "other"\n' },
  })) {
    test(name, () => roundTrip(new Repo(files)));
  }

  test('but not over what the user has added since', () => {
    const repo = new Repo({});
    repo.cli('init', '--no-index');
    repo.edit('.mcp.json', '"contextsliver":', '"other": {}, "contextsliver":');
    repo.write({ 'AGENTS.md': `${repo.read('AGENTS.md')}Be brief.\n` });
    repo.cli('uninstall');
    assert.deepEqual(JSON.parse(repo.read('.mcp.json')), { mcpServers: { other: {} } });
    assert.equal(repo.read('AGENTS.md'), 'Be brief.\n');
  });
});

describe('doctor', () => {
  test('starts the command in each configuration', () => {
    const repo = new Repo();
    repo.cli('init', ...ALL_CLIENTS);
    const parts = ['addon', 'index', 'watcher', '.mcp.json', '.cursor/mcp.json', '.codex/config.toml', 'opencode.json'];
    assertHas(repo.cli('doctor'), ...parts.map((part) => new RegExp(`^ok +${part}`, 'm')));
  });

  const entry = (contextsliver) => ({ '.mcp.json': JSON.stringify({ mcpServers: { contextsliver } }) });
  for (const [problem, files, advice] of [
    ['no client', {}, /FAIL.*\n.*init/],
    ['a command that is gone', entry({ command: 'no-such-program' }), /FAIL \.mcp\.json.*no-such-program.*\n.*init/],
    ['a command that is no server', entry({ ...START, args: ['--version'] }), /FAIL \.mcp\.json.*\n.*init/],
    ['a broken configuration', { '.mcp.json': '{ "mcpServers":' }, /FAIL \.mcp\.json/],
    ['a bad setting', { ...entry(START), 'contextsliver.json': '{ "exclud": [] }' }, /FAIL.*exclud/],
  ]) {
    test(`fails on ${problem}`, () => {
      const { status, stdout } = new Repo(files).run(['doctor']);
      assert.notEqual(status, 0);
      assertHas(stdout, advice);
    });
  }
});

describe('the hook', () => {
  const repo = new Repo({ ...SAMPLE, 'src/steps.ts': steps(120) });
  repo.cli('init', '--hooks');

  /** Runs the command that init installed for an event, as Claude Code would. */
  function fire(name, fields, cwd = repo.root) {
    const { command } = JSON.parse(repo.read('.claude/settings.json')).hooks[name][0].hooks[0];
    const input = JSON.stringify({ hook_event_name: name, session_id: 'theirs', cwd, ...fields });
    const { status, stdout } = spawnSync(command, { shell: process.platform === 'win32' ? 'bash' : true, input, cwd, encoding: 'utf8' });
    assert.equal(status, 0);
    return stdout;
  }

  for (const [name, fields, resets] of [
    ['PreCompact', { trigger: 'auto' }, true],
    ['SessionStart', { source: 'clear' }, true],
    ['SessionStart', { source: 'resume' }, false],
  ]) {
    test(`${resets ? 'resets' : 'keeps'} the ledger on ${name} ${Object.values(fields)}`, async () => {
      const { session_id } = await repo.call('cs_read', { targets: ['AuthService'] });
      assert.equal(fire(name, fields, repo.path('src')), '');
      assert.equal((await repo.text('cs_read', { targets: ['login'], session_id })).includes(LOGIN_BODY), resets);
    });
  }

  test('points to a cheaper tool in one line, and decides nothing', () => {
    for (const [tool_name, tool_input, pointer] of [
      ['Read', { file_path: repo.path('src/steps.ts') }, /^src\/steps\.ts.*cs_read.*$/],
      ['Grep', { pattern: '\\blogin\\(' }, /^.*src\/auth\.ts:9.*cs_get_context.*$/],
    ]) {
      const { additionalContext, ...rest } = JSON.parse(
        fire('PreToolUse', { tool_name, tool_input }),
      ).hookSpecificOutput;
      assert.match(additionalContext, pointer);
      assert.deepEqual(rest, { hookEventName: 'PreToolUse' });
    }
  });

  test('is silent when it has nothing cheaper', () => {
    for (const [tool_name, tool_input] of [
      ['Read', { file_path: repo.path('src/auth.ts') }],
      ['Read', { file_path: repo.path('src/steps.ts'), offset: 10, limit: 20 }],
      ['Grep', { pattern: 'TODO|FIXME' }],
    ]) {
      assert.equal(fire('PreToolUse', { tool_name, tool_input }), '');
    }
  });

  test('neither fails nor indexes, whatever it is given', () => {
    const unindexed = new Repo();
    const grep = { hook_event_name: 'PreToolUse', tool_name: 'Grep', tool_input: { pattern: 'login' } };
    for (const input of [
      '',
      'not json',
      JSON.stringify(grep),
      JSON.stringify({ ...grep, cwd: unindexed.path('gone') }),
    ]) {
      const { status, stdout, stderr } = unindexed.run(['hook'], { input });
      assert.deepEqual([status, stdout, stderr], [0, '', '']);
    }
    assert.ok(!unindexed.has('.sliver'));
  });
});
