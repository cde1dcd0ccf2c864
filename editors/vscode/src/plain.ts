// Names and paths must stay text in the parts of VS Code that read markup.

/** A notification turns `[text](command:…)` into a link. */
export const withoutLinks = (text: string): string => text.replaceAll("](", "] (");

/** The status bar and pick lists turn `$(name)` into an icon. */
export const withoutIcons = (text: string): string => text.replaceAll("$(", "$\u200b(");
