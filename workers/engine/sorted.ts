/** Binary search. `test` must be false for a leading part of `items` and true for the rest. */
export function firstIndexWhere<Item>(items: ArrayLike<Item>, test: (item: Item) => boolean) {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (test(items[middle] as Item)) high = middle
    else low = middle + 1
  }
  return low
}
