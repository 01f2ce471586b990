// The settings that say what the target cluster is like.
import type { JsonObject } from '../../base';
import { type ImageRule, standardNode } from '../../cluster';
import {
  asJson,
  HOSTNAME_LABEL,
  type ObjectRef,
  parseQuantity,
  parseRef,
  PLAYED_VERSIONS,
  type Release,
  releaseNamed,
} from '../../kube';
import { parseScenario } from '../../scenario';
import type { Setting } from './setting';

const NODES_MAX = 5000;
const TAINT = /^([^=:\s]+)(?:=([^:\s]*))?:(NoSchedule|PreferNoSchedule|NoExecute)$/;

export function readNodes(setting: Setting): JsonObject[] | undefined {
  const nodes: JsonObject[] = [];
  setting.each((pool) => {
    const field = pool.fields(['name', 'count', 'cpu', 'memory', 'pods', 'resources', 'labels', 'taints']);
    const name = field('name').text('a name such as `gpu`', /^[a-z0-9]([a-z0-9.-]{0,56}[a-z0-9])?$/);
    const count = field('count').read(`a whole number, for ${NODES_MAX} nodes at most`, (value) =>
      typeof value === 'number' && Number.isInteger(value) && value >= 0 && nodes.length + value <= NODES_MAX
        ? value
        : undefined,
    );
    const room = field('resources').record(readQuantity);
    for (const resource of ['cpu', 'memory', 'pods'] as const) {
      const amount = readQuantity(field(resource));
      if (amount !== undefined) room[resource] = amount;
    }
    const labels = field('labels').record((label) => label.text('text, in quotes', /^/));
    const taints = field('taints').each(readTaint);
    for (let index = 1; index <= (count ?? 1); index++) {
      const node = standardNode(nodes.length + 1);
      const host = name === undefined ? node.metadata.name : count === undefined ? name : `${name}-${index}`;
      const capacity = { ...node.status?.capacity, ...room };
      nodes.push({
        ...asJson(node),
        metadata: { name: host, labels: { ...node.metadata.labels, [HOSTNAME_LABEL]: host, ...labels } },
        spec: taints.length > 0 ? { taints } : {},
        status: { ...asJson(node.status ?? {}), capacity, allocatable: capacity },
      });
    }
    return undefined;
  });
  return setting.value === undefined ? undefined : nodes;
}

function readQuantity(setting: Setting): string | undefined {
  return setting.read('a quantity such as `4` or `16Gi`', (value) =>
    (typeof value === 'string' || typeof value === 'number') && parseQuantity(value) ? String(value) : undefined,
  );
}

function readTaint(setting: Setting): JsonObject | undefined {
  const [, key, value, effect] = TAINT.exec(setting.text('a taint such as `gpu=true:NoSchedule`', TAINT) ?? '') ?? [];
  return key === undefined ? undefined : { key, value, effect };
}

export function readExisting(setting: Setting): ObjectRef | undefined {
  return setting.read('`Kind/name` or `Kind/namespace/name`', (value) =>
    typeof value === 'string' ? parseRef(value) : undefined,
  );
}

export function readAssumption(setting: Setting): ImageRule | undefined {
  const line = setting.text('a line such as `web:* starts=2s`', /^.+$/);
  if (line === undefined) return undefined;
  const scenario = parseScenario(`assume ${line.replace(/^assume\s+/, '')}`);
  for (const { message } of scenario.problems) setting.report(message);
  const action = scenario.statements[0]?.action;
  return action?.type === 'assume' ? action.rule : undefined;
}

export function readVersion(setting: Setting): Release | undefined {
  return setting.read(PLAYED_VERSIONS, (value) => {
    // YAML reads an unquoted 1.30 as the number 1.3.
    const text = typeof value === 'number' ? String(value).padEnd('1.30'.length, '0') : value;
    return typeof text === 'string' ? releaseNamed(text) : undefined;
  });
}
