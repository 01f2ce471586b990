// The five stories, opened cold, through the editor's own API.
/* global test, teardown */
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const run = vscode.commands.executeCommand;

async function eventually(check) {
  for (const deadline = Date.now() + 120_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function open(path) {
  const editor = await vscode.window.showTextDocument(
    vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, path),
  );
  return editor.document;
}

function rangeOf(document, needle) {
  const start = document.getText().indexOf(needle);
  assert.notEqual(start, -1, needle);
  return new vscode.Range(document.positionAt(start), document.positionAt(start + needle.length));
}

function expectHover(document, needle, pattern) {
  return eventually(async () => {
    const hovers = await run('vscode.executeHoverProvider', document.uri, rangeOf(document, needle).start);
    assert.match(hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join('\n'), pattern);
  });
}

const harms = (document) =>
  vscode.languages.getDiagnostics(document.uri).filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);

async function replace(document, needle, text) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, rangeOf(document, needle), text);
  await vscode.workspace.applyEdit(edit);
}

teardown(async () => {
  await vscode.workspace.saveAll();
  await run('workbench.action.closeAllEditors');
});

test('the hover on env shows the Service variables that the container gets', async () => {
  await expectHover(await open('1-service-before-pods/pods.yaml'), 'env:', /http:\/\/10\.96\.\d+\.\d+:90/);
});

test('a list of node ports is refused, and its quick fix makes a Service for each pod', async () => {
  const document = await open('2-node-port-for-each-pod/as-asked/service.yaml');
  const range = rangeOf(document, 'nodePort:');
  const fix = await eventually(async () => {
    assert.ok(harms(document).some((diagnostic) => diagnostic.range.intersection(range)));
    const actions = await run('vscode.executeCodeActionProvider', document.uri, range, 'quickfix');
    return actions.find(({ title }) => /each pod/.test(title)) ?? assert.fail('There is no fix yet.');
  });
  await vscode.workspace.applyEdit(fix.edit);
  await vscode.workspace.saveAll();
  await expectHover(document, 'selector:', /box-0/);
  await eventually(() => assert.deepEqual(harms(document), []));
});

test("the hover on a Deployment's selector says why the bare pod is not its own", async () => {
  await expectHover(await open('3-deployment-and-bare-pod/deployment.yaml'), 'selector:', /pod-template-hash/);
});

test('the hover on strategy forecasts the terminating pods', async () => {
  await expectHover(
    await open('4-terminating-pods/as-asked/deployment.yaml'),
    'strategy:',
    /terminating\D*3\b|\b3 terminating/i,
  );
});

test("the hover on a ReplicaSet's selector names the other controller", async () => {
  await expectHover(await open('5-replicaset-and-controller/replicaset.yaml'), 'selector:', /ReplicationController/);
});

test('a misspelt selector is warned of on save, and a quick fix corrects it', async () => {
  const document = await open('3-deployment-and-bare-pod/service.yaml');
  await replace(document, 'app: nginx', 'app: ngnix');
  await document.save();
  const fix = await eventually(async () => {
    assert.deepEqual(
      harms(document).map(({ code }) => code.value),
      ['service-selects-nothing'],
    );
    const [action] = await run('vscode.executeCodeActionProvider', document.uri, harms(document)[0].range, 'quickfix');
    return action ?? assert.fail('There is no fix yet.');
  });
  await vscode.workspace.applyEdit(fix.edit);
  assert.match(document.getText(), /app: nginx/);
});

test('Simulate Apply opens the preview beside the editor', async () => {
  await open('3-deployment-and-bare-pod/deployment.yaml');
  await run('drydock.simulateApply');
  await eventually(() => {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const preview = tabs.find(({ input }) => input?.viewType?.endsWith('drydock.preview'));
    assert.equal(preview?.group.viewColumn, vscode.ViewColumn.Two);
  });
});

test('diagnostics come back after the server is restarted', async () => {
  const document = await open('5-replicaset-and-controller/controller.yaml');
  await replace(document, 'replicas: 3', 'replicas: -3');
  await eventually(() => assert.equal(harms(document).length, 1));
  await run('drydock.restartServer');
  await eventually(() => assert.equal(document.getText(harms(document)[0].range), '-3'));
});

/** The language server is a child of this process, the extension host. */
function serverProcessId() {
  const rows = execFileSync('ps', ['-o', 'pid=,args=', '-ww', '--ppid', String(process.pid)], { encoding: 'utf8' });
  return Number(/^ *(\d+) .*dist\/server\.js/m.exec(rows)[1]);
}

test('a server that dies is started again', async function () {
  if (process.platform !== 'linux') this.skip();
  const document = await open('5-replicaset-and-controller/replicaset.yaml');
  await expectHover(document, 'selector:', /pods/);
  process.kill(serverProcessId(), 'SIGKILL');
  await replace(document, 'replicas: 3', 'replicas: -5');
  await eventually(() => assert.equal(document.getText(harms(document)[0].range), '-5'));
});

test('an example gets a deleted file back, and keeps the edits of its others', async () => {
  const { fs } = vscode.workspace;
  await run('drydock.openExample', '1-service-before-pods/pods.yaml');
  const pods = vscode.window.activeTextEditor.document.uri;
  const services = vscode.Uri.joinPath(pods, '../services.yaml');
  await run('workbench.action.closeAllEditors');
  await fs.writeFile(services, Buffer.from('# mine\n'));
  await fs.delete(pods);
  await run('drydock.openExample', '1-service-before-pods/pods.yaml');
  assert.match(String(await fs.readFile(pods)), /^kind: /m);
  assert.equal(String(await fs.readFile(services)), '# mine\n');
});
