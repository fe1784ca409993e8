// The decoded instruction's registers: its address, its data and its base update.
import { File, Format, Operation, Row, State, Trait, Update } from '../host/machine/abi';
import { fillFloat, highBitsOf, isNatValue, lowBitsOf, setNatValue } from './floats';
import {
  column,
  floatRegister,
  general,
  get,
  get64,
  has,
  isNat,
  literal,
  set,
  set64,
  setGeneral,
  usesFloatRegister,
} from './state';


@inline
function offset(): u64 {
  return (general(get(State.Index)) << column(Row.Scale)) + <i64>get(State.Displacement);
}


@inline
export function dataAddress(): u64 {
  let address = general(get(State.Base));
  if (column(Row.Update) != Update.After) address += offset();
  return get(State.Ia64) ? address : <u32>address;
}

function computeNextBase(): void {
  const base = get(State.Base);
  let next = general(base) + offset() + literal();
  const operation = column(Row.Operation);
  if (operation == Operation.StoreBegin || operation == Operation.StoreEnd) next &= -(<i64>column(Row.Size));
  set64(State.NextBase, get(State.Wide) ? next : <u32>next);
  set(State.NextBaseIsNat, isNat(base) || isNat(get(State.Index)));
}

/** Comes before a load, which may overwrite the index register. */
@inline
export function planUpdate(): void {
  if (column(Row.Update) != Update.Never) computeNextBase();
}


@inline
export function loadsRegister(): bool {
  return column(Row.Operation) == Operation.Load || column(Row.Operation) >= Operation.LoadAndClear;
}

export function commitUpdate(): void {
  const base = get(State.Base);
  // A load into its own base register keeps the data.
  if (
    column(Row.Update) == Update.Never ||
    (base == get(State.Data) && loadsRegister() && !usesFloatRegister())
  )
    return;
  setGeneral(base, get64(State.NextBase), get(State.NextBaseIsNat) != 0);
}

/** The left half is the more significant. */
@inline
function halfRegister(number: i32): usize {
  return floatRegister(number >> 1) + (number & 1 ? 0 : 4);
}

/** The bit of ar.unat that belongs to the data address. */
@inline
function unatBit(): u64 {
  return (<u64>1) << (get64(State.Address) >> 3);
}

/** The data register's value as memory would hold it, up to eight bytes. */
@inline
export function dataBits(): u64 {
  const format = column(Row.Format);
  const data = get(State.Data);
  if (format <= Format.IntegerSpill) return general(data);
  if (format == Format.FloatHalf) return load<u32>(halfRegister(data));
  return lowBitsOf(floatRegister(data), format);
}


@inline
export function setDataBits(low: u64, high: u64 = 0): void {
  const format = column(Row.Format);
  const data = get(State.Data);
  if (format <= Format.IntegerSpill) setGeneral(data, low);
  else if (format == Format.FloatHalf) store<u32>(halfRegister(data), <u32>low);
  else if (format == Format.FloatWhole) store<u64>(floatRegister(data), low);
  else fillFloat(floatRegister(data), format, low, high);
}

/** From the data register to State.Low and State.High. */
@inline
export function readSource(): void {
  const format = column(Row.Format);
  const data = get(State.Data);
  set64(State.Low, dataBits());
  if (column(Row.Size) > 8) {
    set64(State.High, has(Trait.Pair) ? load<u64>(File.Csd) : highBitsOf(floatRegister(data), format));
  } else if (format == Format.IntegerSpill) {
    const unat = load<u64>(File.Unat);
    store<u64>(File.Unat, isNat(data) ? unat | unatBit() : unat & ~unatBit());
  }
}

/** From State.Low and State.High to the data register. */
@inline
export function writeTarget(): void {
  const format = column(Row.Format);
  const high = get64(State.High);
  setDataBits(get64(State.Low), high);
  if (has(Trait.Pair)) {
    if (format == Format.Integer) store<u64>(File.Csd, high);
    else fillFloat(floatRegister(get(State.Second)), format, high, 0);
  } else if (format == Format.IntegerSpill) {
    setGeneral(get(State.Data), get64(State.Low), (load<u64>(File.Unat) & unatBit()) != 0);
  }
}

export function markTargetNat(): void {
  if (!usesFloatRegister()) return setGeneral(get(State.Data), 0, true);
  setNatValue(floatRegister(get(State.Data)));
  if (has(Trait.Pair)) setNatValue(floatRegister(get(State.Second)));
}

/** Whether the instruction would put a NaT in memory, as only a spill may. */
@inline
export function storesNat(): bool {
  const operation = column(Row.Operation);
  if (operation != Operation.Store) return operation >= Operation.Exchange && isNat(get(State.Second));
  const format = column(Row.Format);
  if (format == Format.Integer) return isNat(get(State.Data));
  return (
    format != Format.IntegerSpill && format != Format.FloatSpill && isNatValue(floatRegister(get(State.Data)))
  );
}

/** IA-64 forbids writing a constant register, or one register twice. */
@inline
export function hasIllegalTarget(): bool {
  const operation = column(Row.Operation);
  const data = get(State.Data);
  const updates = column(Row.Update) != Update.Never;
  if (updates && get(State.Base) == 0) return true;
  if (operation == Operation.Store || operation == Operation.Prefetch) return false;
  if (!usesFloatRegister()) return data == 0 || (updates && data == get(State.Base));
  // A pair needs one odd and one even register.
  return data < 2 || (has(Trait.Pair) && (get(State.Second) < 2 || ((data ^ get(State.Second)) & 1) == 0));
}
