/** Parameters for a seeded property. `SEED=7 RUNS=20 npx vitest run test/projector` tries twenty times as many others. */
export const runs = (count: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Math.ceil(count * Number(process.env.RUNS ?? 1)),
});
