// IA-64's Advanced Load Address Table: which registers hold an advanced load that no store has overtaken.
import { File, Limit, Row, State } from '../host/machine/abi';
import { read } from './memory';
import { column, get, usesFloatRegister } from './state';


@unmanaged
class Entry {
  tag: i32;
  address: u32;
  size: u32;
  /** What memory held. The host writes behind our back, and this is how we notice. */
  head: u64;
  tail: u64;
}

const ENTRY_BYTES: i32 = 32;


@inline
function length(): i32 {
  return load<i32>(File.AlatCount);
}


@inline
function entry(index: i32): Entry {
  return changetype<Entry>(File.Alat + index * ENTRY_BYTES);
}

function remove(index: i32): void {
  const at = changetype<usize>(entry(index));
  store<i32>(File.AlatCount, length() - 1);
  memory.copy(at, at + ENTRY_BYTES, (length() - index) * ENTRY_BYTES);
}


@inline
function targetTag(): i32 {
  return get(State.Data) + (usesFloatRegister() ? 128 : 0);
}

function findTarget(): i32 {
  let index = length() - 1;
  while (index >= 0 && entry(index).tag != targetTag()) index--;
  return index;
}

function headOf(address: u32, size: u32): u64 {
  return read(address, min<u32>(size, 8), 1);
}

function tailOf(address: u32, size: u32): u64 {
  return size > 8 ? read(address + 8, size - 8, 1) : 0;
}

export function dropEntry(): void {
  const index = findTarget();
  if (index >= 0) remove(index);
}

export function addEntry(address: u32): void {
  dropEntry();
  if (length() == Limit.AlatEntries) remove(0);
  const added = entry(length());
  added.tag = targetTag();
  added.address = address;
  added.size = column(Row.Size);
  added.head = headOf(address, added.size);
  added.tail = tailOf(address, added.size);
  store<i32>(File.AlatCount, length() + 1);
}

export function hasEntry(): bool {
  const index = findTarget();
  if (index < 0) return false;
  const found = entry(index);
  return found.head == headOf(found.address, found.size) && found.tail == tailOf(found.address, found.size);
}


@inline
export function dropOverlapping(address: u32, size: u32): void {
  for (let index = length() - 1; index >= 0; index--) {
    const other = entry(index);
    if (other.address - address < size || address - other.address < other.size) remove(index);
  }
}
