// Files as users save them, and the files that a guest may reach.
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { check, run } from '../host/index.js';
import { compileText, folderWith } from './support/programs.js';

const SOURCE = `#pragma pack 1
struct record { char tag; int value; } record; /* NOTE */
#pragma pack
#include <stdio.h>
int main(void) {
  int *plain = &record.value; /* NOTE */
#define SAME(a, b) a
  printf("%d\\
\\n", SAME((int)sizeof record,
  0) /* NOTE
  */ + \\
    *plain);
  return *plain;
}
`;

test('line ends, a BOM, Latin-1 comments and odd paths change nothing', async () => {
  const variants = {
    'clean.c': SOURCE,
    'crlf.c': SOURCE.replaceAll('\n', '\r\n'),
    'bom.c': `\ufeff${SOURCE}`,
    'latin1.c': Buffer.from(SOURCE.replaceAll('NOTE', 'déjà vu ÿ'), 'latin1'),
    'my próject/naïve "name" $1.c': SOURCE,
  };
  const folder = folderWith(variants);
  for (const name of Object.keys(variants)) {
    const { stdout, sites } = await check(join(folder, name));
    assert.equal(
      [stdout, sites.map(({ file, line, column }) => [file, line, column])],
      [
        '5\n',
        [
          [join(folder, name), 12, 5],
          [join(folder, name), 13, 10],
        ],
      ],
    );
  }
});

const tool = await compileText(`#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
int main(int argc, char **argv) {
  char text[20] = "";
  FILE *file;
  switch (*argv[1]) {
  case 'r': return (file = fopen(argv[2], "r")) ? fseek(file, -4, SEEK_END), printf("%s", fgets(text, 20, file)), 0 : 1;
  case 'w': return (file = fopen(argv[2], "a")) ? fputs("more", file), *(volatile int *)(text + 1) : 1;
  case 'm': return mkdir(argv[2], 0777) || rename(argv[3], argv[4]);
  case 'd': return remove(argv[2]) != 0;
  }
  DIR *folder = opendir(argv[2]);
  for (struct dirent *entry; folder && (entry = readdir(folder));) printf("%s ", entry->d_name);
  return !folder;
}`);

function world() {
  const root = folderWith({ 'granted/in.txt': 'some data', 'granted-not/secret': 'the secret' });
  const [inside, outside] = [join(root, 'granted'), join(root, 'granted-not')];
  return { inside, outside, go: (...args) => run(tool, { args, dirs: [inside] }) };
}

test('a granted folder can be read, listed and written, and a bus error loses nothing', async () => {
  const { inside, go } = world();
  assert.is((await go('read', `${inside}/in.txt`)).stdout, 'data');
  assert.is((await go('list', inside)).stdout, '. .. in.txt ');
  assert.is((await go('write', `${inside}/in.txt`)).signal, 'SIGBUS');
  assert.is((await go('move', `${inside}/new`, `${inside}/in.txt`, `${inside}/new/out.txt`)).exitCode, 0);
  assert.is(readFileSync(`${inside}/new/out.txt`, 'utf8'), 'some datamore');
  assert.is((await go('delete', `${inside}/new/out.txt`)).exitCode, 0);
  assert.equal(readdirSync(`${inside}/new`), []);
  assert.is((await run(tool, { args: ['read', 'package.json'], dirs: ['.'] })).exitCode, 0);
});

test('no file is granted by default, and the result says how to grant it', async () => {
  const { exitCode, notes } = await run(tool, { args: ['read', 'package.json'] });
  assert.is(exitCode, 1);
  assert.match(notes.join(), /package.json.*--dir/);
});

test('neither .. nor a link leads out of a granted folder', async () => {
  const { inside, outside, go } = world();
  symlinkSync(outside, `${inside}/door`);
  symlinkSync(`${outside}/secret`, `${inside}/window`);
  symlinkSync(`${outside}/planted`, `${inside}/dangling`);
  const ways = [
    '../granted-not/secret',
    'door/secret',
    'window',
    'none/../door/secret',
    'door/../granted-not/secret',
  ];
  for (const path of [
    `${outside}/secret`,
    ...[...ways, 'dangling', 'door/planted'].map((way) => `${inside}/${way}`),
  ]) {
    for (const verb of ['read', 'write']) assert.is((await go(verb, path)).exitCode, 1, `${verb} ${path}`);
  }
  assert.is((await go('list', `${inside}/door`)).exitCode, 1);
  assert.is((await go('delete', `${inside}/door/secret`)).exitCode, 1);
  assert.is((await go('move', `${inside}/new`, `${inside}/in.txt`, `${inside}/door/moved`)).exitCode, 1);
  assert.equal([readdirSync(outside), readFileSync(`${outside}/secret`, 'utf8')], [['secret'], 'the secret']);
  assert.ok(existsSync(`${inside}/in.txt`));
});

test('a header that is saved during a build is not missed by the next', async () => {
  const folder = folderWith({
    'v.c': '#include "v.h"\nint main(void) { return VALUE; }',
    'v.h': '#define VALUE 1',
  });
  const onProgress = (step) => step === 'Linking' && writeFileSync(join(folder, 'v.h'), '#define VALUE 2');
  assert.is((await run(join(folder, 'v.c'), { onProgress })).exitCode, 1);
  assert.is((await run(join(folder, 'v.c'))).exitCode, 2);
});

test.run();
