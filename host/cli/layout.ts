import type { Command } from 'commander';
import { archOption, collect, CompilerCommand, examples, jsonOption, osOption } from './command.js';

const MODES_HELP = `
Modes:
  HPUX_WORD HPUX_NATURAL_S500 HPUX_NATURAL NATURAL DOMAIN_WORD DOMAIN_NATURAL NOPADDING   (C only)
  pack1 pack2 pack4 pack8 pack16, or all. The source's own pragmas override a mode.
  +DD64 lays records out for LP64.`;

export function layoutCommand(): Command {
  const command = new CompilerCommand('layout');
  return command
    .description("show structs' offsets and holes, and the members that trap through a pointer")
    .usage('[options] [flags] <file>')
    .argument('<file>', 'a C or C++ source file, or a header')
    .addOption(archOption())
    .addOption(osOption())
    .option('--mode <mode>', 'lay out under this mode; repeat it to compare several', collect)
    .option('--record <name>', 'show only this struct, union or class; may be repeated', collect)
    .addOption(jsonOption())
    .option('--svg <file>', 'also draw the layouts')
    .addHelpText('after', MODES_HELP)
    .addHelpText(
      'after',
      examples('layout wire.h', 'layout --mode HPUX_NATURAL --mode HPUX_WORD --svg wire.svg wire.h'),
    )
    .action(async (file, options) =>
      (await import('./layout-action.js')).layoutAction(file, options, command.compilerFlags),
    );
}
