// Agents' Markdown, parsed for the terminal and for the page. Neither ever turns it into HTML.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";

/** The parser recurses, and searches afresh for the end of each span, so it is not given floods of marks. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}/m;
const MOST_MARKS_IN_A_PARAGRAPH = 600;

class BoundedLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (text.replace(/[^*_~[<]/g, "").length <= MOST_MARKS_IN_A_PARAGRAPH)
      return super.inlineTokens(text, tokens);
    tokens.push({ type: "text", raw: text, text });
    return tokens;
  }
}

/** What cannot be formatted, or would lose a part if it were, comes back as it was written. */
export function parseMarkdown(text: string): MarkedToken[] {
  return TOO_DEEP.test(text)
    ? [asCode(text)]
    : checked(new BoundedLexer({ gfm: true, breaks: true }).lex(text));
}

/** The tokens inside another. */
export function childrenOf({ tokens = [] }: { tokens?: Token[] }): MarkedToken[] {
  return checked(tokens);
}

function checked(tokens: Token[]): MarkedToken[] {
  return (tokens as MarkedToken[]).map((token) => {
    // The parser decodes `&#27;` and its like, which would bring control characters back.
    if (token.type === "text") return { ...token, text: token.raw };
    if ("href" in token) return { ...token, href: token.href.replace(/\p{C}/gu, "\ufffd") };
    return token.type === "table" && dropsCells(token) ? asCode(token.raw.trimEnd()) : token;
  });
}

function asCode(text: string): Tokens.Code {
  return { type: "code", raw: text, text };
}

// Markdown discards the cells that a row has beyond its header's.
function dropsCells({ raw, header, rows }: Tokens.Table): boolean {
  const content = (text: string): string => text.replace(/[\s|:\\-]/g, "");
  return content(raw) !== content([header, ...rows].flatMap((row) => row.map(({ text }) => text)).join(""));
}

/** What a line of a code block does, if the block is a diff. */
export function diffRole(
  { lang, text }: Tokens.Code,
  line: string,
): "added" | "removed" | "hunk" | undefined {
  if (!(lang ? /^(diff|patch)\b/.test(lang) : /^(diff --git |--- |@@ )/.test(text))) return undefined;
  if (line.startsWith("@@")) return "hunk";
  if (line.startsWith("+")) return "added";
  return line.startsWith("-") ? "removed" : undefined;
}

/** Where a link or an image leads, unless its text says just that. */
export function hiddenTarget({ href, text }: Tokens.Link | Tokens.Image): string | undefined {
  return href === text || href === `mailto:${text}` ? undefined : href;
}
