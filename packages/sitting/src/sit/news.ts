import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import type { QuestionView, SittingView } from "@watchbill/questions/view/view";
import { messageOf } from "@watchbill/shared/errors";

/** Says why the question on screen can no longer be answered, once that is so. The signal ends the wait. */
export async function waitForNews(
  live: LiveSitting,
  { key, shown }: QuestionView,
  signal: AbortSignal,
): Promise<string | undefined> {
  const newsIn = ({ questions }: SittingView): string | undefined => {
    const now = questions.find((question) => question.key === key);
    if (now === undefined) return "This question is no longer waiting.";
    return now.shown === shown ? undefined : "This question has changed. Read it again.";
  };
  try {
    while (!signal.aborted) {
      const view = await live.waitFor((latest) => newsIn(latest) !== undefined, signal);
      const news = view && newsIn(view);
      if (news) return news;
    }
    return undefined;
  } catch (error) {
    return `The questions could not be read: ${messageOf(error)}`;
  }
}
