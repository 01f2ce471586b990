// The layers of docs/architecture.md. A folder imports only itself and the folders that its row lists.
const VOCABULARY = ['src/base', 'src/kube'];
const CLIENTS = [...VOCABULARY, 'src/manifest', 'src/cel', 'src/cluster', 'src/network', 'src/kubectl', 'src/delivery', 'src/scenario'];
const CORE = [...CLIENTS, 'src/chart', 'src/timeline', 'src/analysis'];

const MAY_IMPORT = {
  'src/base': [],
  'src/kube': ['src/base'],
  'src/manifest': VOCABULARY,
  'src/chart': [...VOCABULARY, 'src/manifest'],
  'src/cel': VOCABULARY,
  'src/cluster': [...VOCABULARY, 'src/cel'],
  'src/network': VOCABULARY,
  'src/kubectl': [...VOCABULARY, 'src/manifest', 'src/cluster'],
  'src/delivery': [...VOCABULARY, 'src/cluster', 'src/kubectl'],
  'src/scenario': [...CLIENTS, 'src/chart'],
  'src/timeline': VOCABULARY,
  'src/analysis': CORE,
  'src/workspace': CORE,
  'src/protocol': ['src/timeline'],
  'src/server': [...CORE, 'src/workspace', 'src/protocol'],
  'src/cli': [...CORE, 'src/workspace', 'src/protocol', 'src/server'],
  'src/extension': ['src/base', 'src/protocol'],
  webview: ['src/base', 'src/protocol', 'src/timeline'],
};

const CONTROLLERS = '^src/cluster/(addons|controllers|scheduler|kubelet)/';

const within = (folders) => `^(${folders.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
      forbid(
        `layer ${folder}`,
        { path: within([folder]) },
        { path: '^(src|webview|test)/', pathNot: within([folder, ...allowed]) },
      ),
    ),
    // A `main.ts` is a program of its own, which another may start.
    ...Object.keys(MAY_IMPORT).map((folder) =>
      forbid(
        `only the index of ${folder}`,
        { pathNot: within([folder]) },
        { path: within([folder]), pathNot: `^${folder}/(index|main)[.]ts$` },
      ),
    ),
    forbid('every folder has a layer', { path: '^src/', pathNot: within(Object.keys(MAY_IMPORT)) }, {}),
    forbid(
      'no Node.js',
      { path: within([...CORE, 'src/protocol', 'webview']) },
      { dependencyTypes: ['core'], pathNot: '^vscode$' },
    ),
    forbid('only the extension knows vscode', { pathNot: '^src/extension/' }, { path: '^vscode$' }),
    forbid('no LSP', { path: within([...CORE, 'src/workspace']) }, { path: 'node_modules/vscode-language' }),
    forbid('one module knows the toolkit', { pathNot: '^webview/toolkit' }, { path: '@vscode/webview-ui-toolkit' }),
    forbid(
      'the base of the engine knows no controller',
      { path: '^src/cluster/', pathNot: [CONTROLLERS, '^src/cluster/(cluster|control-plane|index)[.]ts$'] },
      { path: CONTROLLERS },
    ),
    forbid('no cycle of types either', { path: '^src/(analysis|base|chart|kube)/' }, { circular: true }),
    forbid('no cycle at run time', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    builtInModules: { add: ['vscode'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['node', 'import', 'require', 'types'] },
  },
};
