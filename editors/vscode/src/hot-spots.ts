// The "Energy hot spots" view: the workspace's costliest methods, frame code first.

import * as vscode from "vscode";
import { type HotSpot, hotSpots } from "./protocol";
import type { Server } from "./server";

const VIEW = "energy-ls.hotSpots";

export function showHotSpots(server: Server): vscode.Disposable {
  let spots: HotSpot[] = [];
  let pending: vscode.CancellationTokenSource | undefined;
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<HotSpot>(VIEW, {
    treeDataProvider: { onDidChangeTreeData: changed.event, getChildren: () => spots, getTreeItem: toItem },
  });

  // Ranking prices the whole project, so it is asked for only while someone can see the answer.
  async function refresh(): Promise<void> {
    pending?.cancel();
    if (!view.visible) {
      return;
    }
    pending = new vscode.CancellationTokenSource();
    const { token } = pending;
    const answer = await vscode.window.withProgress({ location: { viewId: VIEW } }, () =>
      server.ask(hotSpots, {}, token),
    );
    if (!token.isCancellationRequested) {
      spots = answer ?? [];
      view.message = spots.length ? undefined : answer ? "No methods were found." : "energy-ls is not running.";
      changed.fire();
    }
  }

  return vscode.Disposable.from(
    view,
    changed,
    view.onDidChangeVisibility(refresh),
    server.onDidChange(refresh),
    vscode.commands.registerCommand("energy-ls.showHotSpots", () => vscode.commands.executeCommand(`${VIEW}.focus`)),
  );
}

function toItem(spot: HotSpot): vscode.TreeItem {
  const uri = vscode.Uri.parse(spot.location.uri);
  const { start, end } = spot.location.range;
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  return {
    label: spot.name,
    description: spot.figure,
    tooltip: `${spot.label}\n${vscode.workspace.asRelativePath(uri)}:${start.line + 1}`,
    iconPath: spot.perFrame
      ? new vscode.ThemeIcon("flame", new vscode.ThemeColor("charts.red"))
      : new vscode.ThemeIcon("symbol-method"),
    command: { title: "Go to the code", command: "vscode.open", arguments: [uri, { selection }] },
  };
}
