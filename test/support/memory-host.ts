import { type Host, Workspace, type WorkspaceOptions } from '../../src/workspace';
import { type Command, type Exit, MISSING } from '../../src/workspace/io/host';
import { Pending } from '../../src/workspace/io/pending';

type Answer = Partial<Omit<Exit, 'stdout'>> & { stdout?: string };

/** Files by absolute path, and programs as functions. A program that is not given is not installed. */
export class MemoryHost implements Host {
  readonly files: Map<string, string | Uint8Array>;
  readonly commands: Command[] = [];
  /** Files that may not be read, and folders that may not be listed. */
  readonly denied = new Set<string>();
  readonly parallelism = 2;
  #scratches = 0;

  constructor(
    files: Record<string, string>,
    readonly programs: Record<string, (command: Command, host: MemoryHost) => Answer> = {},
  ) {
    this.files = new Map(Object.entries(files));
  }

  read(path: string) {
    if (this.denied.has(path)) return { reason: 'unreadable', message: 'permission is denied' } as const;
    const content = this.files.get(path);
    return typeof content === 'string' ? new TextEncoder().encode(content) : (content ?? MISSING);
  }

  list(folder: string) {
    if (this.denied.has(folder)) return undefined;
    const prefix = folder.replace(/\/?$/, '/');
    const below = [...this.files.keys()].filter((path) => path.startsWith(prefix));
    const steps = below.map((path) => path.slice(prefix.length).split('/'));
    const entries = new Map(steps.map(([name = '', ...rest]) => [name, { name, isFolder: rest.length > 0 }]));
    return below.length > 0 ? [...entries.values()] : undefined;
  }

  realPath(path: string) {
    return path;
  }

  cacheFolder() {
    return '/cache';
  }

  start(command: Command): Pending<Exit> {
    this.commands.push(command);
    const answer = this.programs[command.program]?.(command, this) ?? { ending: 'not-found' };
    return Pending.of({
      ending: 'succeeded',
      stderr: '',
      ...answer,
      stdout: new TextEncoder().encode(answer.stdout ?? ''),
    });
  }

  withServer<T>(_get: unknown, use: (address: string) => Pending<T>) {
    return use('http://127.0.0.1:1/token');
  }

  withScratch<T>(files: ReadonlyMap<string, Uint8Array>, use: (folder: string) => Pending<T>) {
    const folder = `/scratch/${++this.#scratches}`;
    for (const [name, bytes] of files) this.files.set(`${folder}/${name}`, bytes);
    const close = () => files.forEach((_, name) => this.files.delete(`${folder}/${name}`));
    return Pending.closing(close, () => use(folder));
  }
}

/** A trusted workspace at `/repo`, with these files by relative path. */
export function memoryWorkspace(
  files: Record<string, string>,
  { run, ...options }: Partial<WorkspaceOptions> & { run?: MemoryHost['programs'] } = {},
) {
  const absolute = Object.entries(files).map(([path, text]) => [`/repo/${path}`, text]);
  const host = new MemoryHost(Object.fromEntries(absolute), run);
  return { host, workspace: new Workspace({ host, roots: ['/repo'], trusted: true, ...options }) };
}
