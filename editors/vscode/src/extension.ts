import * as vscode from "vscode";
import { showHeatMap } from "./heat-map";
import { showHotSpots } from "./hot-spots";
import { Server } from "./server";
import { showStatusBar } from "./status-bar";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server();
  running = server;
  context.subscriptions.push(
    server,
    showStatusBar(server),
    showHotSpots(server),
    showHeatMap(server, context.workspaceState),
    vscode.commands.registerCommand("energy-ls.restart", () => server.restart()),
    vscode.commands.registerCommand("energy-ls.showLog", () => server.log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    // The server takes every other setting as it runs.
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("energy-ls.path") && server.restart(),
    ),
  );
  await vscode.commands.executeCommand("setContext", "energy-ls.active", true);
  await server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
