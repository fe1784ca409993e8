// Turns a word into a row of the packed table and its operands. It knows nothing of either machine.
import { IA64_TABLE, PA_RISC_TABLE } from '../build/core-tables';
import { Layout, Row, Segment, State, Table } from '../host/machine/abi';
import { get, get64, set, set64 } from './state';


@inline
function segment(word: u64, at: usize): i32 {
  const bits = (<i32>(word >> load<u16>(at, Segment.Shift))) & load<u16>(at, Segment.Mask);
  return bits * load<i16>(at, Segment.Weight);
}


@inline
function twoSegments(word: u64, at: usize): i32 {
  return segment(word, at) + segment(word, at + Segment.Bytes);
}

/** Returns the row, or 0 if the word is no load or store. */
export function decode(word: u64): usize {
  const table = get(State.Ia64) ? IA64_TABLE : PA_RISC_TABLE;
  let list = table + load<u16>(table + (twoSegments(word, table + Table.Key) << 1), Table.Buckets);
  let row: usize;
  do {
    if (load<u16>(list) == 0) return 0;
    row = table + load<u16>(list);
    list += 2;
  } while ((word & load<u64>(row, Row.Mask)) != load<u64>(row, Row.Match));

  const layout = table + load<u16>(row, Row.Layout);
  const displacement = layout + Layout.Displacement;
  set64(State.Word, word);
  set(State.Row, <i32>row);
  set(State.Base, segment(word, layout + Layout.Base));
  set(State.Data, twoSegments(word, layout + Layout.Data));
  set(State.Second, segment(word, layout + Layout.Second));
  set(State.Index, segment(word, layout + Layout.Index));
  set(State.Space, segment(word, layout + Layout.Space));
  set(State.Predicate, segment(word, layout + Layout.Predicate));
  set(State.Displacement, twoSegments(word, displacement) + segment(word, displacement + 2 * Segment.Bytes));
  return row;
}

/** A loop that repeats one instruction decodes it once. */
@inline
export function fetch(word: u64): void {
  if (word != get64(State.Word)) decode(word);
}
