/** ntfy refuses a longer message, or turns it into an attachment. */
export const MAX_MESSAGE_BYTES = 4095;

/** The phone posts `body` to `url` when it is tapped. */
export interface Button {
  label: string;
  url: string;
  body: string;
}

export interface Push {
  title: string;
  message: string;
  /** `urgent` rings through on a phone. */
  priority: "default" | "high" | "urgent";
  /** ntfy's emoji names, such as `rotating_light`. */
  tags: readonly string[];
  /** A later push with this id replaces this one, and `clearPush` removes it. */
  id?: string;
  /** Opened by a tap on the text. */
  link?: string;
  /** A fourth makes the server refuse the whole push. */
  buttons?: readonly Button[];
}

/** At most `limit` bytes of UTF-8, in whole characters, ending in an ellipsis where something was cut. */
export function clipToBytes(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(limit - Buffer.byteLength("…")));
  return `${text.slice(0, read)}…`;
}
