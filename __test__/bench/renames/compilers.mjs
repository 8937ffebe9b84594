// Asks each language's compiler for the errors in a tree, as { file, line, message }.
// tsc comes from node_modules. pyright, go, javac, cargo, gcc and dotnet have to be on PATH.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { corpus } from '../corpus.mjs';

const TSC = fileURLToPath(new URL('../../../node_modules/typescript/bin/tsc', import.meta.url));
const JARS = {
  'deb:libguava-java@31.1-1': 'guava.jar',
  'deb:libjsr305-java@0.1~+svn49-11': 'jsr305.jar',
  'deb:liberror-prone-java@2.18.0-1': 'error_prone_annotations.jar',
};
const IMPLICIT_USINGS = ['System', 'System.Collections.Generic', 'System.IO', 'System.Linq', 'System.Threading', 'System.Threading.Tasks'];
// .NET 8 lacks it, and after an error in a declaration no body is checked.
const MISSING_ATTRIBUTE = 'class OverloadResolutionPriorityAttribute(int priority) : Attribute;';

function run(cwd, command, args, env) {
  const outcome = spawnSync(command, args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (outcome.error) throw new Error(`${command} could not be run: ${outcome.error.message}`);
  return outcome;
}

// A compiler that fails and names no line has not looked at the code, which must not pass for "no errors".
function matching({ status, stdout, stderr }, pattern) {
  const output = stdout + stderr;
  const errors = [...output.matchAll(pattern)].map(([, file, line, message]) => ({ file: path.normalize(file), line: Number(line), message }));
  if (status !== 0 && errors.length === 0) throw new Error(`the compiler failed:\n${output.slice(0, 2000)}`);
  return errors;
}

const filesIn = (root, ending) => fs.readdirSync(root, { recursive: true }).filter((file) => file.endsWith(ending));

export const COMPILERS = {
  typescript(root) {
    const options = '--noEmit --strict --skipLibCheck --pretty false --target es2022 --module esnext --moduleResolution bundler --types node';
    const typeRoots = path.join(TSC, '../../../@types');
    const outcome = run(root, process.execPath, [TSC, ...options.split(' '), '--typeRoots', typeRoots, ...filesIn(root, '.ts')]);
    return matching(outcome, /^(\S+)\((\d+),\d+\): error (.*)/gm);
  },
  python(root) {
    // A name that an `__all__` lists in vain is only a warning.
    const outcome = run(root, 'pyright', ['.']);
    const errors = matching(outcome, /^ +(\S+):(\d+):\d+ - (?:error|warning): (.*)/gm);
    return errors.map((error) => ({ ...error, file: path.relative(root, error.file) }));
  },
  go(root) {
    const env = { GOFLAGS: '-mod=mod', GOPROXY: 'off', GOTOOLCHAIN: 'local', CGO_ENABLED: '0' };
    const place = /^(?:vet: )?(\S+\.go):(\d+):\d+: (.*)/gm;
    // vet stops at a package's first type error, so the compiler is asked for all of them.
    const built = matching(run(root, 'go', ['build', '-gcflags=-e', './...'], env), place);
    return [...built, ...matching(run(root, 'go', ['vet', './...'], env), place)];
  },
  java(root, scratch) {
    const jars = Object.entries(JARS).map(([spec, jar]) => path.join(corpus(spec), 'usr/share/java', jar));
    const options = '-proc:none -nowarn -Xmaxerrs 100000 -XDrawDiagnostics -XDshould-stop.ifError=FLOW -XDshould-stop.ifNoError=FLOW';
    const files = filesIn(root, '.java');
    const outcome = run(root, 'javac', [...options.split(' '), '-cp', jars.join(path.delimiter), '-d', path.join(scratch, 'classes'), ...files]);
    // Raw diagnostics keep a message on one line, but give only the name of its file.
    const errors = matching(outcome, /^(\S+\.java):(\d+):\d+: compiler\.err\.(.*)/gm);
    return errors.map((error) => ({ ...error, file: files.find((file) => path.basename(file) === error.file) }));
  },
  c(root) {
    const files = filesIn(root, '.c');
    const options = ['-Werror=implicit-function-declaration', '-fno-diagnostics-show-caret'];
    return matching(run(root, 'gcc', [...options, '-fsyntax-only', ...files], { LC_ALL: 'C' }), /^(\S+\.[ch]):(\d+):\d+: error: (.*)/gm);
  },
  csharp(root, scratch) {
    // The compiler is called directly, since a build would fetch packages.
    const [, version, sdks] = run(root, 'dotnet', ['--list-sdks']).stdout.trim().split('\n').at(-1).match(/^(\S+) \[(.*)\]/);
    const pack = path.join(sdks, '../packs/Microsoft.NETCore.App.Ref');
    const libraries = filesIn(pack, '.dll').filter((file) => file.includes('/ref/')).map((file) => `-r:${path.join(pack, file)}`);
    const usings = path.join(scratch, 'usings.cs');
    fs.writeFileSync(usings, IMPLICIT_USINGS.map((name) => `global using ${name};\n`).join('') + MISSING_ATTRIBUTE);
    const options = ['-nologo', '-langversion:preview', '-t:library', '-unsafe', '-warn:0', `-out:${path.join(scratch, 'out.dll')}`];
    const outcome = run(root, 'dotnet', [path.join(sdks, version, 'Roslyn/bincore/csc.dll'), ...options, ...libraries, usings, ...filesIn(root, '.cs')]);
    return matching(outcome, /^(\S+\.cs)\((\d+),\d+\): error (.*)/gm);
  },
  rust(root, scratch) {
    const args = ['check', '--quiet', '--lib', '--tests', '--keep-going', '--message-format=short'];
    const outcome = run(root, 'cargo', args, { CARGO_TARGET_DIR: path.join(scratch, 'target') });
    return matching(outcome, /^(\S+\.rs):(\d+):\d+: error(.*)/gm);
  },
};
