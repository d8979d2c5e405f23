// Algorithm 1 for a model that sees the bag: every item is one step, and there is no future cost.

export const BEAM = 8;

/** The likeliest orders of the items, best first. Each has its `probability`, and its `steps`:
 * the item taken, and the probability of every choice. `given` scores just the items' own order. */
export async function search(model, items, given = false) {
  const keys = items.map((item) => item.join(" ")), features = items.map((item) => model.features(item));
  const n = items.length, memory = model.memoryFor(1 + n + n * BEAM);
  // A hypothesis sees row 0 and, for each item, its own row or else the step that took it.
  const sees = Array.from({ length: n + 1 }, (_, row) => memory.rows + row);
  const bag = [model.start, ...features].map((f, row) => (
    { features: f, place: row === 0 ? 1 : 0, unused: n, sees }
  ));
  const { queries: [query], targets: [, ...targets] } = await model.read(bag, memory);

  let beam = [{ probability: 1, steps: [], unused: [...keys.keys()], sees, query }];
  for (let t = 1; t <= n; t++) {
    const candidates = beam.flatMap((h) => {
      const choices = point(h, targets, keys);
      return choices.filter(({ item }) => !given || item === t - 1).map(({ item, probability }) => ({
        probability: h.probability * probability,
        steps: [...h.steps, { item, choices }],
        unused: h.unused.filter((other) => other !== item),
        sees: h.sees,
      }));
    });
    beam = candidates.sort((a, b) => b.probability - a.probability).slice(0, BEAM);
    if (t >= n - 1) continue; // the last choice is no choice
    const rows = beam.map((h, k) => {
      const { item } = h.steps.at(-1);
      h.sees = h.sees.map((row, place) => (place === item + 1 ? memory.rows + k : row));
      return { features: features[item], place: t + 1, unused: n - t, sees: h.sees };
    });
    const { queries } = await model.read(rows, memory);
    beam.forEach((h, k) => (h.query = queries[k]));
  }
  return beam.map(({ probability, steps }) => (
    { probability, steps, items: steps.map(({ item }) => items[item]) }
  ));
}

/** A softmax over the unused items. The first of several copies has the probability of all. */
function point({ query, unused }, targets, keys) {
  const scores = unused.map((i) => query?.reduce((sum, q, d) => sum + q * targets[i][d], 0) ?? 0);
  const weights = scores.map((score) => Math.exp(score - Math.max(...scores)));
  const total = weights.reduce((a, b) => a + b), choices = new Map();
  unused.forEach((item, n) => {
    if (!choices.has(keys[item])) choices.set(keys[item], { item, probability: 0 });
    choices.get(keys[item]).probability += weights[n] / total;
  });
  return [...choices.values()].sort((a, b) => b.probability - a.probability);
}
