import '@vscode/codicons/dist/codicon.css';
import './styles/index.css';
import { render } from 'preact';
import { App } from './app';
import { archiveSource, followSystemTheme } from './sources/archive';
import { editorHost } from './sources/editor';

const archive = document.getElementById('archive')?.textContent;
if (archive) followSystemTheme();
const host = archive ? { source: archiveSource(archive) } : editorHost();
render(<App {...host} />, document.body.appendChild(document.createElement('main')));
