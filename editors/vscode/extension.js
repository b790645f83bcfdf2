// Starts `rfckit server`, and starts it again when its settings change. Every feature is the server's.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_VENV = process.platform === "win32" ? ".venv/Scripts/rfckit.exe" : ".venv/bin/rfckit";

let client;

/** The program that the setting names, else that of a workspace's virtual environment, else that on the PATH. */
function findProgram(chosen) {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const candidates = folders.map((folder) => path.resolve(folder, chosen || IN_VENV));
  return candidates.find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile()) ?? (chosen || "rfckit");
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

async function deactivate() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

async function activate(context) {
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("rfckit")) {
      await deactivate();
      await start();
    }
  });
  context.subscriptions.push(restart);
  await start();
}

module.exports = { activate, deactivate };
