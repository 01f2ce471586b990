import { valueAt } from '../../base';
import { refFrom } from '../traits/reference-fields';
import type { Made } from '../traits/traits';
import { type Named, textAt } from '../written';
import type { AddOn } from './add-on';
import { keysOfMap, NAME_PATH } from './fields';

const NAME = 'Sealed Secrets';
const PATCH_ANNOTATION = 'sealedsecrets.bitnami.com/patch';

/** Models Unseal() in pkg/apis/sealedsecrets/v1alpha1 of bitnami-labs/sealed-secrets, which ignores the template's name. */
function unsealed(sealed: Named): Made[] {
  const isSealedWhole = typeof valueAt(sealed, ['spec', 'data']) === 'string';
  const keys = [...keysOfMap(sealed, 'spec', 'encryptedData'), ...keysOfMap(sealed, 'spec', 'template', 'data')];
  const isMerged = [['metadata'], ['spec', 'template', 'metadata']].some(
    (metadata) => textAt(sealed, ...metadata, 'annotations', PATCH_ANNOTATION) === 'true',
  );
  const ref = refFrom(sealed, 'Secret', sealed.metadata.name);
  return [{ ref, by: NAME, path: NAME_PATH, keys: isSealedWhole ? undefined : keys, isMerged }];
}

export const sealedSecrets: AddOn = { name: NAME, kinds: { 'SealedSecret.bitnami.com': { makes: unsealed } } };
