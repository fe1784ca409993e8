// Named access to the layouts of abi.ts.
import { File, Format, Row, State } from '../host/machine/abi';


@inline
export function get(cell: State): i32 {
  return load<i32>(cell);
}


@inline
export function set(cell: State, value: i32): void {
  store<i32>(cell, value);
}


@inline
export function get64(cell: State): u64 {
  return load<u64>(cell);
}


@inline
export function set64(cell: State, value: u64): void {
  store<u64>(cell, value);
}


@inline
export function count(counter: State): void {
  store<f64>(counter, load<f64>(counter) + 1);
}

/** A column of the decoded instruction's row. */
@inline
export function column(name: Row): i32 {
  return load<u8>(State.Row + name);
}


@inline
export function literal(): i64 {
  return load<i8>(State.Row + Row.Literal);
}


@inline
export function has(traits: i32): bool {
  return (load<u16>(State.Row + Row.Traits) & traits) != 0;
}


@inline
export function usesFloatRegister(): bool {
  return column(Row.Format) > Format.IntegerSpill;
}


@inline
export function general(number: i32): u64 {
  return load<u64>(number << 3, File.General);
}


@inline
export function isNat(number: i32): bool {
  return load<bool>(number, File.Nat);
}


@inline
export function setGeneral(number: i32, value: u64, nat: bool = false): void {
  if (number == 0) return;
  store<u64>(number << 3, value, File.General);
  store<bool>(number, nat, File.Nat);
}


@inline
export function floatRegister(number: i32): usize {
  return File.Float + (number << 4);
}
