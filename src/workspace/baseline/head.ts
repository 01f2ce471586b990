import { decode } from '../../manifest';
import type { Host } from '../io/host';
import { child } from '../io/paths';

const COMMIT_ID = /^[\da-f]{40,64}$/;
const BRANCH = /^ref: (refs\/heads\/\S+)$/;

/** The commit that HEAD names, where two small files tell it. Packed refs, reftables and linked work trees need git. */
export function headOf(host: Host, top: string): string | undefined {
  const read = (name: string): string => {
    const bytes = host.read(child(top, `.git/${name}`));
    return bytes instanceof Uint8Array ? decode(bytes).trim() : '';
  };
  const head = read('HEAD');
  const branch = BRANCH.exec(head)?.[1];
  const id = branch === undefined ? head : read(branch);
  return COMMIT_ID.test(id) ? id : undefined;
}
