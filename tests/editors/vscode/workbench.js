// What a user does in VS Code's window, and what they see there.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { eventually, TIMEOUT_MS } from "./eventually.js";

const OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** Waits until the text of what `locator` finds matches. VS Code draws spaces as no-break spaces. */
export function expectText(locator, pattern) {
  return eventually(async () => {
    assert.match((await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " "), pattern);
  });
}

export class Workbench {
  async open(address, options = {}) {
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: OFFLINE });
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await this.browser.newPage({ viewport: { width: 1500, height: 900 }, permissions, ...options });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(address);
    this.page = page;
    this.editor = page.locator(".editor-instance .monaco-editor").first();
    this.lines = this.editor.locator(".view-lines").first();
    this.squiggles = this.editor.locator(".squiggly-error");
    this.lens = this.editor.locator(".codelens-decoration a");
    this.status = page.locator('[id="schema-lsp.schema-lsp.profile"]');
    this.chosen = page.locator('[id="schema-lsp.schema-lsp.schema"]');
    this.cursor = page.locator('[id="status.editor.selection"]');
    this.notifications = page.locator(".notification-list-item");
    this.dialog = page.locator(".monaco-dialog-box");
    this.picks = page.locator(".quick-input-list .monaco-list-row");
    this.actions = page.locator(".action-widget .monaco-list-row.action");
    this.hover = page.locator(".monaco-hover:visible");
    this.preview = page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("body");
  }

  /** A file that is opened by its address gets no squiggles, so this goes through the Explorer. */
  async openFile(name) {
    await this.page.locator(".explorer-folders-view").getByText(name, { exact: true }).dblclick();
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"]`).waitFor();
  }

  async openSchema(name) {
    await this.openFile(name);
    await this.lens.first().waitFor();
    await this.status.waitFor();
  }

  async openWithPreview(name) {
    await this.openSchema(name);
    await this.run("schema-lsp: Open Preview to the Side");
    await expectText(this.preview, /Provider schema/);
  }

  async focusPreview() {
    await this.preview.locator("h1").click();
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: "Preview" }).waitFor();
  }

  /** Gives the rows of the Problems view. */
  async problems() {
    await this.run("Problems: Focus on Problems View");
    return this.page.locator(".markers-panel .monaco-list-row");
  }

  /** Gives the Command Palette's rows for a query. */
  async search(query) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${query}`, { timeout: 5000 });
    return this.picks;
  }

  /** The palette lists the commands that applied when it opened, so this opens it again until the command is there. */
  run(title) {
    return eventually(async () => {
      await this.page.keyboard.press("Escape");
      const rows = await this.search(title);
      await rows.getByText(title, { exact: true }).first().click({ timeout: 5000 });
    });
  }

  /** Where the first occurrence of `text` is drawn in the editor. */
  boxOf(text) {
    return eventually(() =>
      this.lines.evaluate((lines, wanted) => {
        const walker = document.createTreeWalker(lines, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
          const start = walker.currentNode.data.indexOf(wanted);
          if (start < 0) continue;
          const range = new Range();
          range.setStart(walker.currentNode, start);
          range.setEnd(walker.currentNode, start + wanted.length);
          return range.getBoundingClientRect().toJSON();
        }
        throw new Error(`${wanted} is not in the editor`);
      }, text),
    );
  }

  async selectWord(word) {
    const { x, y, width, height } = await this.boxOf(word);
    await this.page.mouse.dblclick(x + width / 2, y + height / 2);
  }

  async goTo(line, column = 1) {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await expectText(this.picks, new RegExp(`line ${line}\\b`));
    await this.page.keyboard.press("Enter");
    await expectText(this.cursor, new RegExp(`Ln ${line}, Col ${column}$`));
  }

  /** Clicks a row until the cursor is at its place. */
  reveal(name, place) {
    return eventually(async () => {
      await this.preview.getByRole("button", { name }).click();
      await this.page.waitForTimeout(500);
      assert.match((await this.cursor.innerText({ timeout: 3000 })).replaceAll("\u00a0", " "), place);
    });
  }

  async replaceWord(word, text) {
    await this.selectWord(word);
    await this.page.keyboard.insertText(text);
  }

  /** Opens the menu of quick fixes on a word, again and again until its first entry is as expected. */
  showQuickFixes(word, first) {
    return eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.selectWord(word);
      await this.page.keyboard.press("ControlOrMeta+.");
      assert.match(await this.actions.first().innerText({ timeout: 5000 }), first);
    });
  }

  async showHover(word) {
    await this.selectWord(word);
    await this.page.keyboard.press("ArrowLeft");
    await this.page.keyboard.press("ControlOrMeta+k");
    await this.page.keyboard.press("ControlOrMeta+i");
  }

  /** Runs a copy command, and gives the JSON that it copied. */
  async copy(title, answerPrompt) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.run(`schema-lsp: ${title}`);
    await answerPrompt?.();
    return eventually(async () => JSON.parse(await this.page.evaluate(() => navigator.clipboard.readText())));
  }

  /** Drops unsaved edits and closes every editor. */
  async reset() {
    if (await this.notifications.count()) await this.run("Notifications: Clear All Notifications");
    const tabs = this.page.locator(".tabs-container .tab");
    while ((await tabs.count()) > 0) {
      const before = await tabs.count();
      await this.run("View: Revert and Close Editor");
      await eventually(async () => assert.ok((await tabs.count()) < before));
    }
  }
}
