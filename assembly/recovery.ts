// What the fixup handler asks of the core. The decisions are the handler's: see host/machine/fixup.ts.
import { Row, State } from '../host/machine/abi';
import { decode } from './decode';
import { isMapped, readOperand, writeOperand } from './memory';
import { planUpdate, readSource, writeTarget } from './operands';
import { column, get64 } from './state';

export function decodeFrame(): void {
  inline.always(decode(get64(State.FrameWord)));
  planUpdate();
}

/** Reads the operand a byte at a time into its register. False if part of it is unmapped. */
export function loadBytes(): bool {
  const address = get64(State.FrameAddress);
  if (!isMapped(address, column(Row.Size))) return false;
  readOperand(<u32>address, 1);
  writeTarget();
  return true;
}

/** Writes the source register a byte at a time. False, with nothing written, if part is unmapped. */
export function storeBytes(): bool {
  const address = get64(State.FrameAddress);
  if (!isMapped(address, column(Row.Size))) return false;
  readSource();
  writeOperand(<u32>address, 1);
  return true;
}
