import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ html: true });

/** What a real parser makes of a page, with the words left out: its blocks, then its links, images and tags. */
export function structureOf(page: string): string[] {
  const tokens = parser.parse(page, {});
  let depth = 0;
  const blocks = tokens.filter(({ type, nesting }) => {
    if (type.startsWith("blockquote")) depth += nesting;
    // A quote may have paragraphs and lists of its own.
    return depth === 0 || /heading|fence|html/.test(type);
  });
  const spans = tokens
    .flatMap(({ children }) => children ?? [])
    .filter(({ type }) => /link|image|html/.test(type));
  return [...blocks, ...spans].map(({ type }) => type);
}
