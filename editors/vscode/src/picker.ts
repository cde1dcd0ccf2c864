import * as vscode from "vscode";
import type { Choice, Choices } from "./choices";
import { withoutIcons } from "./plain";
import { isSame } from "./source";

type Item = vscode.QuickPickItem & { id?: string };

/** Asks which schema is meant, and keeps it. Gives the new choice, or null if the user backs out. */
export async function pickSchema(choices: Choices, uri: vscode.Uri, choice: Choice): Promise<Choice | null> {
  const items: Item[] = choice.list.map(({ id, name, range, sentBy }) => {
    const role = id === choice.id ? ", chosen" : id === choice.rival?.id ? ", at the cursor" : "";
    const detail = sentBy ? withoutIcons(sentBy.summary.replaceAll("`", "")) : undefined;
    return { id, label: withoutIcons(name), description: `line ${range.start.line + 1}${role}`, detail };
  });
  // The likely answers come first.
  const rank = ({ id }: Item) => (id === choice.id ? 0 : id === choice.rival?.id ? 1 : 2);
  if (choice.rival) items.sort((a, b) => rank(a) - rank(b));
  if (choice.isKept) items.push({ label: "$(pinned) Follow the cursor" });
  const picked = await vscode.window.showQuickPick(items, { placeHolder: "Which schema?" });
  if (!picked) return null;
  choices.keep(uri, picked.id);
  return choices.of(uri);
}

/** For a command. Asks if the kept schema is gone, or if the user is now at work in another. */
export async function settleSchema(choices: Choices, uri: vscode.Uri, choice: Choice): Promise<Choice | null> {
  const isGone = !choice.schema && choice.list.length > 0;
  const isInDoubt = choice.rival !== undefined && isSame(uri, vscode.window.activeTextEditor?.document.uri);
  return isGone || isInDoubt ? pickSchema(choices, uri, choice) : choice;
}
