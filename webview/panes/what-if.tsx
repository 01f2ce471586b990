import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { shortKind } from '../../src/base';
import {
  AS_WRITTEN,
  countOverrides,
  describeAction,
  type ImageBehaviour,
  type WhatIfAction,
  type WhatIf,
} from '../../src/timeline';
import { usePreview } from '../preview';
import { IconButton, Select } from '../ui/controls';
import { Button } from '../toolkit';

const HEALTH = [
  ['none', 'Healthy'],
  ['unready', 'Never ready'],
  ['crash', 'Crashes'],
  ['pull', 'Cannot be pulled'],
] as const;

const SECONDS_MAX = 86_400;

export function WhatIfPane(): VNode {
  const { summary, source, whatIf } = usePreview();
  const [workloadId, setWorkloadId] = useState<string>();
  const [nodeName, setNodeName] = useState<string>();
  return useMemo(() => {
    const play = (change: Partial<WhatIf>): void =>
      source.send?.({ type: 'what-if', whatIf: { ...whatIf, ...change } });
    const then = (move: WhatIfAction) => () => play({ moves: [...whatIf.moves, move] });
    const assume = (next: ImageBehaviour): void =>
      play({ images: [...whatIf.images.filter(({ image }) => image !== next.image), next] });
    const workload = summary.workloads.find(({ id }) => id === workloadId) ?? summary.workloads[0];
    const node = summary.nodes.find((name) => name === nodeName) ?? summary.nodes[0];
    const workloads = summary.workloads.map(({ id, kind, name, namespace }) => {
      return [
        id,
        summary.namespaces.length > 1 ? `${shortKind(kind)} ${namespace ?? ''}/${name}` : `${shortKind(kind)} ${name}`,
      ] as const;
    });
    return (
      <>
        <h2>Play next</h2>
        {workload && (
          <div class="row">
            <Select label="Workload" value={workload.id} options={workloads} onChange={setWorkloadId} />
            <Button secondary onClick={then({ type: 'restart', workload })}>
              Restart
            </Button>
            <Button secondary onClick={then({ type: 'bad-image', workload })}>
              Bad image
            </Button>
          </div>
        )}
        {node !== undefined && (
          <div class="row">
            <Select
              label="Node"
              value={node}
              options={summary.nodes.map((name) => [name, name])}
              onChange={setNodeName}
            />
            <Button secondary onClick={then({ type: 'drain', node })}>
              Drain
            </Button>
          </div>
        )}
        <ol class="moves">
          {whatIf.moves.map((move, i) => (
            <li key={i}>
              {describeAction(move)}
              <IconButton
                icon="close"
                label={`Take back: ${describeAction(move)}`}
                onClick={() => play({ moves: whatIf.moves.toSpliced(i, 1) })}
              />
            </li>
          ))}
        </ol>
        {summary.images.length > 0 && (
          <table class="images">
            <thead>
              <tr>
                <th>Image</th>
                <th>Starts (s)</th>
                <th>Stops (s)</th>
                <th>Health</th>
              </tr>
            </thead>
            <tbody>
              {summary.images.map((played) => {
                const behaviour = whatIf.images.find(({ image }) => image === played.image) ?? played;
                return <ImageRow key={played.image} behaviour={behaviour} onChange={assume} />;
              })}
            </tbody>
          </table>
        )}
        <div class="row">
          <Button onClick={() => source.send?.({ type: 'save-scenario' })}>Save as scenario</Button>
          {countOverrides(whatIf) > 0 && (
            <Button secondary onClick={() => play(AS_WRITTEN)}>
              Reset
            </Button>
          )}
        </div>
      </>
    );
  }, [summary, whatIf, workloadId, nodeName]);
}

function ImageRow({
  behaviour,
  onChange,
}: {
  behaviour: ImageBehaviour;
  onChange: (next: ImageBehaviour) => void;
}): VNode {
  const { image, fails } = behaviour;
  const seconds = (key: 'startsMs' | 'stopsMs', label: string): VNode => (
    <td>
      <input
        type="number"
        required
        min={0}
        max={SECONDS_MAX}
        step="any"
        aria-label={`${label} of ${image}, in seconds`}
        value={behaviour[key] / 1000}
        onChange={({ currentTarget: input }) => {
          if (input.reportValidity()) onChange({ ...behaviour, [key]: Math.round(input.valueAsNumber * 1000) });
        }}
      />
    </td>
  );
  return (
    <tr>
      <th scope="row" class="clip tail" title={image}>
        <bdi>{image}</bdi>
      </th>
      {seconds('startsMs', 'Start time')}
      {seconds('stopsMs', 'Stop time')}
      <td>
        <Select
          label={`Health of ${image}`}
          value={fails}
          options={HEALTH}
          onChange={(next) => onChange({ ...behaviour, fails: next })}
        />
      </td>
    </tr>
  );
}
