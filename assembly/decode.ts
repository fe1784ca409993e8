// Turns a word into its row of the table and its operands. The imports are generated from host/machine/isa.
import * as ia64 from '../build/decoder-ia64';
import * as paRisc from '../build/decoder-pa-risc';
import { Row, State } from '../host/machine/abi';
import { column, get, get64, set64 } from './state';

/** Copies the row to State.Row, where its columns have constant addresses. */
@inline
function selectRow(word: u64, table: usize, key: i32): bool {
  for (let list = table + load<u16>(table + (key << 1)); load<u16>(list); list += 2) {
    const row = table + load<u16>(list);
    if ((word & load<u64>(row, Row.Mask)) != load<u64>(row, Row.Match)) continue;
    store<u64>(State.Row, load<u64>(row));
    store<u64>(State.Row, load<u64>(row, 8), 8);
    return true;
  }
  return false;
}

/** False if the word is no load or store. */
export function decode(word: u64): bool {
  if (get(State.Ia64)) {
    if (!selectRow(word, ia64.TABLE, ia64.keyOf(word))) return false;
    ia64.extractOperands(word, column(Row.Layout));
  } else {
    if (!selectRow(word, paRisc.TABLE, paRisc.keyOf(word))) return false;
    paRisc.extractOperands(word, column(Row.Layout));
  }
  set64(State.Word, word);
  return true;
}

/** A loop that repeats one instruction decodes it once. */
@inline
export function fetch(word: u64): void {
  if (word != get64(State.Word)) decode(word);
}
