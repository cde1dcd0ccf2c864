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
  static async open(address, options = {}) {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: OFFLINE });
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport: { width: 1500, height: 900 }, permissions, ...options });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(address);
    return new Workbench(browser, page);
  }

  constructor(browser, page) {
    this.browser = browser;
    this.page = page;
    this.editor = page.locator(".editor-instance .monaco-editor").first();
    this.lines = this.editor.locator(".view-lines").first();
    this.squiggles = this.editor.locator(".squiggly-error");
    this.lens = this.editor.locator(".codelens-decoration a");
    this.status = page.locator('[id="schema-lsp.schema-lsp.profile"]');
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

  /** Gives the Command Palette's rows for a query. */
  async search(query) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${query}`, { timeout: 5000 });
    return this.page.locator(".quick-input-list .monaco-list-row");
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

  async showHover(word) {
    await this.selectWord(word);
    await this.page.keyboard.press("ControlOrMeta+k");
    await this.page.keyboard.press("ControlOrMeta+i");
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Drops unsaved edits and closes every editor. */
  async reset() {
    const tabs = this.page.locator(".tabs-container .tab");
    while ((await tabs.count()) > 0) {
      const before = await tabs.count();
      await this.run("View: Revert and Close Editor");
      await eventually(async () => assert.ok((await tabs.count()) < before));
    }
  }
}
