import type { Field } from '../../validation/field';
import { allContainers, type Container, eachContainer, type PodSpec } from '../drafts';
import type { Drops } from '../strategy';

// Models dropDisabledFields() in pkg/api/pod/util.go.

export function dropDisabledPodFields(at: Field<PodSpec>, drops: Drops): void {
  const spec = at.value;
  if (!spec) return;
  eachContainer(at, (container, value) => dropInContainer(container, value, drops));
  // Until 1.34 validation refuses these. Without the gate, `Always` on an init container is all that has a meaning.
  if (at.release.atLeast(34)) {
    const dropPolicy = (container: Field<Container>, value: Container): void => {
      if (drops(container.to('restartPolicy'), 'ContainerRestartRules')) delete value.restartPolicy;
    };
    at.to('containers').each(dropPolicy);
    at.to('initContainers').each((container, value) => {
      if (value.restartPolicy !== 'Always') dropPolicy(container, value);
    });
  }
  dropImageVolumes(at, spec, drops);
}

function dropInContainer(at: Field<Container>, container: Container, drops: Drops): void {
  const { lifecycle, securityContext } = container;
  if (securityContext && drops(at.to('securityContext').to('procMount'), 'ProcMountType'))
    securityContext.procMount = 'Default';
  if (!lifecycle || !drops(at.to('lifecycle').to('stopSignal'), 'ContainerStopSignals')) return;
  delete lifecycle.stopSignal;
  if (!lifecycle.postStart && !lifecycle.preStop) delete container.lifecycle;
}

/** Drops the mounts of those volumes too. */
function dropImageVolumes(at: Field<PodSpec>, spec: PodSpec, drops: Drops): void {
  const names = new Set<string | undefined>();
  at.to('volumes').each((volume, { name }) => {
    if (drops(volume.to('image'), 'ImageVolume')) names.add(name);
  });
  if (names.size === 0) return;
  spec.volumes = spec.volumes?.filter(({ name, image }) => !image || !names.has(name));
  for (const container of allContainers(spec))
    container.volumeMounts &&= container.volumeMounts.filter(({ name }) => !names.has(name));
}
