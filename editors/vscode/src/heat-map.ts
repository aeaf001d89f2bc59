// Tints each line by its cost, and shows the figure in a column before the code.

import * as vscode from "vscode";
import { type LineCosts, lineCosts } from "./protocol";
import type { Server } from "./server";

const LEVELS = [1, 2, 3, 4, 5];
const IS_ON = "heatMap";

export function showHeatMap(server: Server, memory: vscode.Memento): vscode.Disposable {
  const tints = LEVELS.map((level) => {
    const colour = new vscode.ThemeColor(`energyLs.heat${level}`);
    return vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: colour,
      overviewRulerColor: colour,
      overviewRulerLane: vscode.OverviewRulerLane.Left,
    });
  });
  const figures = vscode.window.createTextEditorDecorationType({
    before: { color: new vscode.ThemeColor("editorCodeLens.foreground") },
  });

  function paint(editor: vscode.TextEditor, lines: LineCosts["lines"]): void {
    for (const [index, tint] of tints.entries()) {
      const tinted = lines.filter(({ heat }) => heat === LEVELS[index]);
      editor.setDecorations(
        tint,
        tinted.map(({ line }) => startOf(line)),
      );
    }
    // Every line gets a cell, so that the code stays aligned.
    const labels = new Map(lines.map(({ line, label }) => [line, aligned(label)]));
    const width = lines.reduce((widest, { label }) => Math.max(widest, aligned(label).length), 0) + 1;
    const cells = Array.from({ length: lines.length ? editor.document.lineCount : 0 }, (_, line) => ({
      range: startOf(line),
      renderOptions: { before: { contentText: (labels.get(line) ?? "").padEnd(width).replaceAll(" ", "\u00a0") } },
    }));
    editor.setDecorations(figures, cells);
  }

  async function update(editor: vscode.TextEditor): Promise<void> {
    const { uri } = editor.document;
    const isWanted = memory.get(IS_ON) && server.follows(editor.document);
    const costs = isWanted ? await server.ask(lineCosts, { textDocument: { uri: uri.toString() } }) : undefined;
    if (!costs || !memory.get(IS_ON)) {
      paint(editor, []);
    } else if (costs.version === editor.document.version) {
      paint(editor, costs.lines);
    }
  }

  const updateAll = () => Promise.all(vscode.window.visibleTextEditors.map(update));
  return vscode.Disposable.from(
    ...tints,
    figures,
    server.onDidChange(updateAll),
    vscode.window.onDidChangeVisibleTextEditors(updateAll),
    vscode.commands.registerCommand("energy-ls.toggleHeatMap", async () => {
      await memory.update(IS_ON, !memory.get(IS_ON));
      await updateAll();
    }),
  );
}

/** The units of "2 nJ" and "120 pJ + ?" stand one above the other. */
function aligned(label: string): string {
  return label.replace(/^\S+/, (number) => number.padStart(3));
}

function startOf(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}
