import type { Manifest } from '../kube/manifest';
import { isHook } from '../kubectl/send/stages';
import { nameIn, textIn, metadataOf, withMetadata } from './identity';

/** Helm and Argo CD create a hook rather than apply it, so `generateName` is name enough. */
export function withHookNamed(manifest: Manifest): Manifest {
  const prefix = textIn(metadataOf(manifest.body).generateName);
  const needsName = prefix !== '' && nameIn(manifest.body) === '' && isHook(manifest.body);
  return needsName ? withMetadata(manifest, { name: `${prefix.slice(0, 58)}hook` }) : manifest;
}
