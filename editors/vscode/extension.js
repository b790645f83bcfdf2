// Starts `rfckit server`, and starts it again when its settings change. Every feature is the server's.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_VENV = process.platform === "win32" ? ".venv/Scripts/rfckit.exe" : ".venv/bin/rfckit";

let client;
let restarting = Promise.resolve(); // one restart at a time, so that two servers never run

/** The program that the setting names, else that of a workspace's virtual environment, else that on the PATH. */
function findProgram(chosen) {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const candidates = folders.map((folder) => path.resolve(folder, chosen || IN_VENV));
  return candidates.find((file) => fs.existsSync(file) && fs.statSync(file).isFile()) ?? (chosen || "rfckit");
}

async function start() {
  const settings = vscode.workspace.getConfiguration("rfckit");
  const command = findProgram(settings.get("path"));
  const language = settings.get("language");
  const args = language === "auto" ? ["server"] : ["server", "--lang", language];
  // By name too, since an editor may not know reST as a language.
  const documentSelector = [
    ...["markdown", "restructuredtext", "python", "yaml"].map((language) => ({ scheme: "file", language })),
    { scheme: "file", pattern: "**/*.rst" },
  ];
  client = new LanguageClient("rfckit", "rfckit", { command, args }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot start "${command} server". Install rfckit with its extra [lsp], or name the program in the setting rfckit.path.`,
    );
  }
}

async function stop() {
  // The client rejects if the server has not stopped in time, and then kills it.
  await client?.dispose().catch(() => {});
  client = undefined;
}

function restart() {
  restarting = restarting.then(stop).then(start);
  return restarting;
}

async function activate(context) {
  const onChange = (change) => change.affectsConfiguration("rfckit") && restart();
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(onChange));
  await restart();
}

async function deactivate() {
  await restarting;
  await stop();
}

module.exports = { activate, deactivate };
