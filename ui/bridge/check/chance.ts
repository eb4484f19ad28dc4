/** Makes the page's random numbers follow from `seed`. Returns the function that says how many were drawn. */
export function seedChance(seed: number) {
  let draws = 0;

  function next(): number {
    let mixed = Math.imul(seed * 7919 + ++draws, 0x9e3779b1);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  const digit = () => Math.floor(next() * 16).toString(16);
  Math.random = next;
  Object.assign(crypto, {
    randomUUID: () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit),
    getRandomValues(values: ArrayBufferView) {
      const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
      bytes.set(bytes.map(() => next() * 256));
      return values;
    },
  });
  return () => draws;
}
