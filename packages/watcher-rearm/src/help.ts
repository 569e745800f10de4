import type { VerbDetails } from "@watchbill/shared/cli";

export const details: Record<string, VerbDetails> = {
  "": {
    output: [
      "The record, as indented JSON.",
      "On stderr, `WATCHER_REARM_ARMED` once the watch is live, and last `WATCHER_REARM_OUTCOME: <outcome> exit=<code>`.",
      "A file that cannot be read gets one `WARNING:` line. A failed push adds `ERROR: WATCHER_NTFY_OUTCOME: FAILED esc=<id> url=<server>/***: <cause>`, and is not retried.",
    ],
    notes: [
      "Start it again first, and then handle the queue, so that nothing falls between the two.",
      "The oldest pending record fires at once. After that, any write to a pending record does, and so does taking its id out of the exclude file.",
      "`--baseline` also hides what was filed since you last looked. To leave a record pending, use `decision-registry park`.",
      "A push is titled `[SEVERITY] Task <task_id>: <category>`, with the summary and 500 characters of the detail. From `blocking` up it is `urgent`, tagged `rotating_light`, and otherwise `information_source`. The saved topic gets the usual push instead.",
    ],
    exits: {
      0: "`FIRED`: a record was printed",
      1: "`ERROR`, as is any other code",
      2: "bad usage or no such folder, with no outcome line",
      75: "`ERROR`: the lease is lost, so claim it again",
      124: "`CEILING`: the timeout passed",
      143: "`KILLED`, as is 144: give the calling tool a longer timeout than this one's",
    },
  },
};
