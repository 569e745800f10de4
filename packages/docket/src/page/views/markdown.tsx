// Markdown becomes elements of our own making, never HTML, so an agent's markup can only be text.
import { childrenOf, diffRole, hiddenTarget, parseMarkdown } from "@watchbill/shared/markdown-tokens";
import type { MarkedToken, Tokens } from "marked";
import { type ComponentChild, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";

const TAGS = { paragraph: "p", blockquote: "blockquote", strong: "strong", em: "em", del: "del" };

export function Markdown({ text }: { text: string }): VNode {
  return useMemo(() => <div class="markdown">{parseMarkdown(text).map(draw)}</div>, [text]);
}

function inside(parent: Parameters<typeof childrenOf>[0]): ComponentChild[] {
  return childrenOf(parent).map(draw);
}

function draw(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case "paragraph":
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(TAGS[token.type], null, inside(token));
    case "heading":
      // The page and the question have the first two levels.
      return h(`h${Math.min(6, token.depth + 2)}`, null, inside(token));
    case "hr":
    case "br":
      return h(token.type, null);
    case "list": {
      const items = token.items.map((item) => h("li", null, inside(item)));
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "code":
      return (
        <pre>
          {token.text.split("\n").map((line) => h("span", { class: diffRole(token, line) }, `${line}\n`))}
        </pre>
      );
    case "codespan":
      return <code>{token.text}</code>;
    case "table":
      return drawTable(token);
    case "link":
    case "image":
      return drawLink(token);
    case "text":
    case "escape":
      return "tokens" in token && token.tokens ? inside(token) : token.text;
    case "space":
      return null;
    default:
      return <span class="source">{token.raw}</span>;
  }
}

function drawTable({ header, rows }: Tokens.Table): VNode {
  const drawRow = (cells: Tokens.TableCell[]): ComponentChild =>
    h("tr", null, ...cells.map((cell) => h(cell.header ? "th" : "td", { class: cell.align }, inside(cell))));
  return (
    <div class="table">
      <table>
        <thead>{drawRow(header)}</thead>
        <tbody>{rows.map(drawRow)}</tbody>
      </table>
    </div>
  );
}

/** Only an address that is written out can be clicked, and an image is only its address. */
function drawLink(token: Tokens.Link | Tokens.Image): ComponentChild {
  const url = /^https?:/i.test(token.href) ? URL.parse(token.href)?.href : undefined;
  const address = url ? (
    <a href={url} target="_blank" rel="noreferrer">
      {url}
    </a>
  ) : (
    token.href
  );
  if (hiddenTarget(token) === undefined) return url ? address : token.text;
  return [inside(token), " (", address, ")"];
}
