/** Merges sorted sources into one sorted stream, holding one item of each. Of equal items the first source's stays. */
export async function* merge<T>(sources: AsyncIterable<T>[], compare: (a: T, b: T) => number): AsyncIterable<T> {
  const iterators = sources.map((source) => source[Symbol.asyncIterator]());
  try {
    const heads = await Promise.all(iterators.map((iterator) => iterator.next()));
    for (;;) {
      let least: IteratorYieldResult<T> | undefined;
      for (const head of heads) if (!head.done && (!least || compare(head.value, least.value) < 0)) least = head;
      if (!least) return;
      yield least.value;
      for (const [index, iterator] of iterators.entries()) {
        const head = heads[index];
        if (head && !head.done && compare(head.value, least.value) === 0) heads[index] = await iterator.next();
      }
    }
  } finally {
    await Promise.all(iterators.map((iterator) => iterator.return?.()));
  }
}
