// Git directories, found under one folder as OWNER+NAME/repo or OWNER+NAME.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

// The user's own settings (line endings, hooks, filters) must not change a tree.
const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const gitBytes = (dir, args, input) => execFileSync('git', ['-C', dir, ...args], { env, input, maxBuffer: 1 << 28, stdio: 'pipe' });
export const git = (dir, args, input) => String(gitBytes(dir, args, input));

// Returns a function: "owner/name" => its git directory. It first names all of `needed` that are missing.
export function finder(folder = process.env.SLIVER_REPOS, needed = []) {
  const present = folder && fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  const find = (repo) => {
    const name = present.find((name) => name.toLowerCase() === repo.replace('/', '+').toLowerCase());
    const places = name ? ['repo/.git', 'repo', '.git', '.'].map((end) => path.resolve(folder, name, end)) : [];
    return places.find((dir) => fs.existsSync(path.join(dir, 'HEAD')) && fs.existsSync(path.join(dir, 'objects')));
  };
  const missing = [...new Set(needed)].filter((repo) => !find(repo));
  if (missing.length) throw new Error(`--repos DIR (or $SLIVER_REPOS) must hold, as OWNER+NAME, clones of: ${missing.join(' ')}`);
  return find;
}

// Makes `dir` a clone that borrows the objects of `gitDir` and has no branch, tag, remote or reflog.
// Returns a function that moves it to a commit, rewriting only the files that differ.
export function clone(gitDir, dir) {
  fs.mkdirSync(dir, { recursive: true });
  git(dir, ['init', '--quiet', '--template=']);
  git(dir, ['config', 'core.logAllRefUpdates', 'false']);
  git(dir, ['config', 'core.sparseCheckout', 'true']);
  fs.mkdirSync(path.join(dir, '.git/info'), { recursive: true });
  fs.writeFileSync(path.join(dir, '.git/objects/info/alternates'), `${path.join(gitDir, 'objects')}\n`);
  fs.writeFileSync(path.join(dir, '.git/info/attributes'), '* -text -ident -filter -working-tree-encoding\n');
  if (fs.existsSync(path.join(gitDir, 'shallow'))) fs.copyFileSync(path.join(gitDir, 'shallow'), path.join(dir, '.git/shallow'));
  return (commit) => {
    // Some clones lack files of 4 MiB and more, so every tree goes without them.
    const rows = git(dir, ['ls-tree', '-r', '-l', '-z', commit]).split('\0').map((row) => row.match(/^\d+ blob \w+ +(\w+)\t(.*)$/s));
    const large = rows.filter((row) => row && !(Number(row[1]) < 4 << 20)).map((row) => `!/${row[2].replace(/[\\*?[ ]/g, '\\$&')}\n`);
    fs.writeFileSync(path.join(dir, '.git/info/sparse-checkout'), `/*\n${large.join('')}`);
    git(dir, ['checkout', '--quiet', '--force', '--detach', commit]);
  };
}
