import { Command, InvalidArgumentError, Option } from 'commander';
import { printable } from '../report/terminal.js';
import { examples } from './command.js';
import { print, STDOUT } from './output.js';

const DEFAULT_PORT = 8138;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('Use a number from 0 to 65535.');
  return Number(text);
}

export function playgroundCommand(): Command {
  return new Command('playground')
    .description('serve the teaching page, with its lessons, on this machine only')
    .option('--port <number>', 'listen on this port; 0 takes any free one', parsePort, DEFAULT_PORT)
    .addOption(new Option('--out <folder>', 'write the page for a static host instead').conflicts('port'))
    .addHelpText('after', examples('playground', 'playground --out public/alignment'))
    .action(playgroundAction);
}

async function playgroundAction({ port, out }: { port: number; out?: string }): Promise<void> {
  const files = (await import('./playground-files.js')).siteFiles();
  if (out === undefined) {
    const address = await (await import('./playground-server.js')).serve(files, port);
    print(STDOUT, `The playground is at ${address}\nPress Ctrl-C to stop it.\n`);
  } else {
    (await import('./playground-export.js')).exportSite(files, out);
    print(
      STDOUT,
      `Wrote ${files.size} files to ${printable(out)}. Any static host can serve them, under any path.\n`,
    );
  }
}
