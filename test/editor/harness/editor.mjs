// A real editor with no display: code-server, seen through headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Waits end on a condition, so this only bounds a failure. It is long enough for a busy machine. */
export const PATIENCE_MS = Number(process.env.EDITOR_PATIENCE_MS ?? 120_000);

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

const FLAGS = [
  '--auth=none',
  '--bind-addr=127.0.0.1:0',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--disable-telemetry',
  '--disable-update-check',
];

export function findProgram(variable, name) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path || !existsSync(path)) throw new Error(`${name} was not found: put it on PATH or set ${variable}.`);
  return path;
}

/** A folder that is removed when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'drydock-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

function startServer({ vsix, settings, trusted = true, env: overrides }) {
  const program = findProgram('CODE_SERVER', 'code-server');
  const home = temporaryFolder();
  // A remote window takes a program's path from the machine's settings, and only at times from the user's.
  const paths = Object.fromEntries(Object.entries(settings ?? {}).filter(([name]) => /^drydock\.\w+Path$/.test(name)));
  for (const [scope, values] of Object.entries({ User: { ...SETTINGS, ...settings }, Machine: paths })) {
    mkdirSync(join(home, 'data', scope), { recursive: true });
    writeFileSync(join(home, 'data', scope, 'settings.json'), JSON.stringify(values));
  }
  const inherited = { ...process.env, ...overrides };
  const env = {
    ...inherited,
    // conda-forge's wrapper runs the first `node` on PATH, and code-server is built for the one beside it.
    PATH: dirname(program) + delimiter + inherited.PATH,
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    EXTENSIONS_GALLERY: '{}',
    // Set in an editor's terminal, where code-server would hand over to that editor.
    VSCODE_IPC_HOOK_CLI: undefined,
  };
  const folders = ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
  if (vsix) execFileSync(program, [...folders, '--install-extension', vsix], { env });

  const flags = [...folders, ...FLAGS, ...(trusted ? ['--disable-workspace-trust'] : [])];
  // The wrapper is a shell script that does not exec, so only a signal to its group reaches the server.
  const server = spawn(program, flags, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const stop = () => {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.prependListener('exit', stop);

  let log = '';
  const origin = new Promise((resolve, reject) => {
    const read = (chunk) => {
      log += chunk;
      const match = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log);
      if (match) resolve(match[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => reject(new Error(`code-server exited:\n${log}`)));
  });
  return { origin, stop, log: () => log };
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

/** Starts an editor with a fresh profile. The options are `vsix` to install, `settings`, `trusted` and `env`. */
export async function startEditor({ viewport = { width: 1400, height: 850 }, ...options } = {}) {
  const executablePath = findProgram('CHROMIUM', 'chromium');
  const server = startServer(options);
  const [origin, browser] = await Promise.all([
    server.origin,
    chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] }),
  ]);
  const page = await (await browser.newContext({ viewport, locale: 'en-US' })).newPage();
  page.setDefaultTimeout(PATIENCE_MS);

  return {
    browser,
    page,
    serverLog: server.log,
    /** `payload` holds the workbench's start-up options whose values are paths, such as `openFile`. */
    open(folder, payload = {}) {
      const remote = (path) => `vscode-remote://${new URL(origin).host}${encodeURI(path)}`;
      const options = Object.entries(payload).map(([key, path]) => [key, remote(path)]);
      const query = new URLSearchParams({ folder, payload: JSON.stringify([...options, ['skipWelcome', 'true']]) });
      return page.goto(`${origin}/?${query}`);
    },
    async close() {
      await browser.close();
      server.stop();
    },
  };
}
