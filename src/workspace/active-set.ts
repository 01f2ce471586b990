// Which of a file's sets an editor shows, and which others it checks along with that one.
import { unlessEmpty } from '../base';
import type { ApplySet } from './discovery/apply-set';
import { fileOf } from './gitops/deployer';
import type { Fleet } from './gitops/fleet';
import { isWithin } from './io/paths';
import { textOf, type View } from './io/view';

export interface ActiveSetInput {
  readonly file: string;
  /** All that the file belongs to. */
  readonly sets: readonly ApplySet[];
  /** The ids of the sets that were chosen and the files that were opened, the latest first. */
  readonly recent: readonly string[];
  readonly fleet: Fleet;
  readonly view: View;
  readonly renders: (set: ApplySet) => boolean;
}

/** The one that was chosen last, or else one in the cluster that the user works on: the first that is its own and renders. */
export function activeAmong({ file, sets, recent, fleet, renders }: ActiveSetInput): ApplySet | undefined {
  const narrowed = (all: readonly ApplySet[], testOf: (chosen: string) => (set: ApplySet) => boolean) =>
    recent.reduce((left, chosen) => (left.length > 1 && unlessEmpty(left.filter(testOf(chosen)))) || left, all);
  const chosen = narrowed(sets, (each) => (set) => set.id === each || !!set.values?.includes(each));
  const inCluster = narrowed(chosen, (each) => {
    const entries = new Set([fleet.setOf(each), ...fleet.setsWithin([each])].map((set) => set?.cluster?.entry));
    return ({ cluster }) => !!cluster && entries.has(cluster.entry);
  });
  const own = deployedByOnlyDeployer(file, inCluster);
  if (own) return own;
  const holding = narrowed(
    inCluster.filter(({ files }) => files.includes(file)),
    (each) => (set) => isDeployedFrom(each, set),
  );
  const isOwn = ({ borrowed = [] }: ApplySet): boolean => !borrowed.some((each) => isWithin(file, each));
  return holding.find((set) => isOwn(set) && (!set.isBareDefaults || renders(set))) ?? holding[0] ?? inCluster[0];
}

/** A Kustomization that deploys its own file, as Flux's first one does, is not what that file is opened for. */
function isDeployedFrom(file: string, { deployer, removal, files }: ApplySet): boolean {
  return !!deployer && !removal && fileOf(deployer) === file && !files.includes(file);
}

/** A file that holds one Kustomization, HelmRelease or Application stands for what that deploys. A template does not. */
function deployedByOnlyDeployer(file: string, sets: readonly ApplySet[]): ApplySet | undefined {
  const entry = sets[0]?.cluster?.entry;
  const [first, ...others] = sets.filter((set) => set.cluster?.entry === entry && isDeployedFrom(file, set));
  const isAlone = others.every(({ deployer }) => deployer === first?.deployer);
  return isAlone && first?.deployer?.set.type !== 'helm' ? first : undefined;
}

/** The set that sends the file's own objects: the active one, or the one that sends its deployer. */
export function senderOf({ file, sets }: ActiveSetInput, active: ApplySet): ApplySet | undefined {
  if (active.files.includes(file)) return active;
  const holding = around(active, sets).filter(({ files }) => files.includes(file));
  return holding.find(({ id }) => id === active.deployer?.set.id) ?? holding[0];
}

/** The active set, and the others under its entry point whose findings may land in the file. */
export function setsBearingOn(input: ActiveSetInput, active: ApplySet): ApplySet[] {
  const { file, sets, fleet, view } = input;
  const sender = senderOf(input, active);
  const configured = around(active, sets).filter(({ settingFiles }) => settingFiles?.includes(file));
  // A patch, or the values of a chart that renders deployers, may hold the inline values of any that it names.
  const text = textOf(view, file);
  const expansions = sender && sender.type !== 'plain' ? fleet.expansionsIn(sender) : [];
  const patched = expansions
    .filter(({ deployer }) => expansions.length === 1 || text.includes(deployer.ref.name))
    .flatMap((each) => each.sets.filter(({ type }) => type === 'helm'));
  return [...new Set([active, ...(sender ? [sender] : []), ...configured, ...patched])];
}

function around({ cluster }: ApplySet, sets: readonly ApplySet[]): ApplySet[] {
  return cluster ? sets.filter((set) => set.cluster?.entry === cluster.entry) : [];
}
