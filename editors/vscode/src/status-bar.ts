// The status bar item: which model prices the active file, and a click to choose another.

import { basename, sep } from "node:path";
import * as vscode from "vscode";
import { type Language, models, type ProjectSummary } from "./protocol";
import { SECTION, type Server } from "./server";

export function showStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("model", vscode.StatusBarAlignment.Right, 100);
  item.name = "Energy model";
  const update = () => describe(item, server);
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.commands.registerCommand("energy-ls.chooseModel", () => chooseModel(server)),
  );
}

function describe(item: vscode.StatusBarItem, server: Server): void {
  const language = activeLanguage();
  const project = activeProject(server);
  if (!language) {
    item.hide();
    return;
  }
  const isTroubled = server.isStopped || Boolean(project?.fault);
  item.backgroundColor = isTroubled ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  item.command = server.isStopped ? "energy-ls.restart" : "energy-ls.chooseModel";
  if (server.isStopped) {
    item.text = "$(zap) stopped";
    item.tooltip = "energy-ls is not running. Click to start it.";
  } else {
    const rate = project && language === "java" ? ` · ${project.fps} fps` : "";
    item.text = `$(zap) ${project ? basename(project.models[language]) : "energy-ls"}${rate}`;
    item.tooltip = project?.fault ?? "The energy model. Click to choose another.";
  }
  item.show();
}

async function chooseModel(server: Server): Promise<void> {
  const language = activeLanguage() ?? "java";
  const current = activeProject(server)?.models[language];
  const shipped = ((await server.ask(models, {})) ?? [])
    .filter((model) => model.language === language)
    .map((model) => ({
      label: model.name,
      description: model.name === current ? `${model.basis} · in use` : model.basis,
      detail: model.device,
    }));
  const fromFile = { label: "$(file) A model file…" };
  const fromProject = { label: "$(discard) Leave it to energy-ls.toml" };
  const choice = await vscode.window.showQuickPick([...shipped, fromFile, fromProject], {
    placeHolder: "The device whose energy is estimated",
  });
  const model = choice === fromFile ? await askForFile() : choice?.label;
  if (model) {
    const { Global, Workspace } = vscode.ConfigurationTarget;
    await vscode.workspace
      .getConfiguration(SECTION)
      .update(
        `${language}.model`,
        choice === fromProject ? undefined : model,
        vscode.workspace.workspaceFolders ? Workspace : Global,
      );
  }
}

async function askForFile(): Promise<string | undefined> {
  const files = await vscode.window.showOpenDialog({ title: "Energy model", filters: { Models: ["json"] } });
  return files?.[0]?.fsPath;
}

function activeLanguage(): Language | undefined {
  const language = vscode.window.activeTextEditor?.document.languageId;
  return language === "java" || language === "xc" ? language : undefined;
}

/** Projects may nest, and the innermost counts. */
function activeProject(server: Server): ProjectSummary | undefined {
  const path = vscode.window.activeTextEditor?.document.uri.fsPath ?? "";
  const around = server.projects.filter(({ root }) => path.startsWith(vscode.Uri.file(root).fsPath + sep));
  return around.sort((a, b) => b.root.length - a.root.length)[0] ?? server.projects[0];
}
