import { containersOf } from '../../kube/pod';
import { code, list } from '../../kube/wording';
import { describePort } from '../facts/routes';
import { typoTarget } from '../facts/typos';
import { rule } from './rule';

/** A probe that cannot be run counts neither way, so its first verdict stands. */
const CONSEQUENCES = [
  ['startupProbe', 'Never becomes ready'],
  ['readinessProbe', 'Never becomes ready'],
  ['livenessProbe', 'The probe never runs, so a hung container is never restarted'],
] as const;

export const probePortMissing = rule('probe-port-missing', 'install', function* (trial) {
  for (const { object, spec, path: templatePath } of trial.sources.all) {
    for (const { container, path } of containersOf(spec)) {
      for (const [probe, consequence] of CONSEQUENCES) {
        const handler = container[probe]?.httpGet ? 'httpGet' : 'tcpSocket';
        const port = container[probe]?.[handler]?.port;
        const { ports = [] } = container;
        if (typeof port !== 'string' || ports.some(({ name }) => name === port)) continue;
        const [only] = ports.length === 1 ? ports : [];
        const meant =
          typoTarget(
            port,
            ports.flatMap(({ name }) => name ?? []),
          ) ??
          only?.name ??
          only?.containerPort;
        const at = trial.at(object, ...templatePath, 'spec', ...path, probe, handler, 'port');
        yield {
          at,
          impact: probe === 'livenessProbe' ? 'harms' : 'fails',
          message: `${consequence}: container ${code(container.name)} has no port named ${code(port)}. It declares ${list(ports.map(describePort), 'and', 4) || 'none'}.`,
          proposals:
            at && meant !== undefined
              ? [{ title: `Change to ${meant}`, edits: [{ action: 'set', at, value: meant }] }]
              : [],
          invalidValue: true,
        };
      }
    }
  }
});
