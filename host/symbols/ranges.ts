export interface Range<Item> {
  start: number;
  end: number;
  item: Item;
}

/** Linkers give discarded code address 0 or one of the highest. */
export const isLive = (start: number): boolean => start > 0 && start < 0xfffffffe;

/** Finds which of many disjoint ranges holds an address. */
export class RangeIndex<Item> {
  constructor(private readonly ranges: Range<Item>[]) {
    ranges.sort((a, b) => a.start - b.start);
  }

  find(address: number): Item | undefined {
    let low = 0;
    for (let high = this.ranges.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.ranges[middle].start <= address) low = middle;
      else high = middle;
    }
    const range = this.ranges[low];
    return range && range.start <= address && address < range.end ? range.item : undefined;
  }
}
