import { danglingIn, reportDangling } from '../near-miss/dangling';
import { servicesOver } from '../relations/services';
import { rule } from './rule';

export const governingServiceMissing = rule('governing-service-missing', 'install', function* (trial) {
  for (const dangling of danglingIn(trial, ({ use }) => use === 'governing-service')) {
    const source = trial.sources.of(dangling.holder);
    // Many StatefulSets never use their pods' names, so it takes a headless Service that was plainly meant.
    const headless = source ? servicesOver(trial, source).filter(({ spec }) => spec.clusterIP === 'None') : [];
    const meant =
      headless.find(({ metadata }) => metadata.name.includes(dangling.references[0].ref.name)) ?? headless[0];
    if (!meant) continue;
    const reports = reportDangling(trial, { ...dangling, meant }, 'The pods get no DNS names of their own');
    yield* reports.map((report) => ({ ...report, effect: 'harms' as const }));
  }
});
