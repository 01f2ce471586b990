import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** Lets the webview load its own bundle and nothing else. The page is set once; messages update it. */
export function loadPage(webview: vscode.Webview, extension: vscode.Uri): void {
  const dist = vscode.Uri.joinPath(extension, 'dist');
  const urlOf = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const nonce = randomBytes(18).toString('base64');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  // The toolkit reads `csp-nonce` for a style element of its own.
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource} 'nonce-${nonce}'; font-src data:">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Drydock</title>
<link rel="stylesheet" href="${urlOf('webview.css')}">
</head>
<body>
<script nonce="${nonce}" src="${urlOf('webview.js')}"></script>
</body>
</html>`;
}
