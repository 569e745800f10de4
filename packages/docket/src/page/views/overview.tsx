// What is shown when no question is: everything that needs no answer.
import type { RowView, SittingView } from "@watchbill/questions/view/view";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { markDone } from "../api.ts";
import type { Props } from "./page.tsx";

export function Overview({ docket, sitting }: Props & { sitting: SittingView }): VNode {
  const { list } = docket;
  // A row that is done keeps its place, so that the next button does not come under the pointer.
  const [undone] = useState(new Map<string, RowView>());
  for (const row of sitting.undone) undone.set(row.key, row);
  const isUndone = ({ key }: RowView): boolean => sitting.undone.some((row) => row.key === key);
  const elsewhere = list.all().filter(docket.isOpen).length;
  const isFiltered = list.search !== "" || list.project !== undefined;

  return (
    <div class="reading overview" tabIndex={-1}>
      <section class="empty">
        <h2>{elsewhere === 0 ? "Nothing needs you" : `${elsewhere} still waiting`}</h2>
        {isFiltered ? (
          <button type="button" onClick={() => docket.filter({ search: "", project: undefined })}>
            Clear the search and the filter
          </button>
        ) : (
          <p>
            {elsewhere === 0
              ? "A new question appears here as soon as it is asked."
              : "Choose one from the list."}
          </p>
        )}
      </section>
      <Rows title="Answered, not yet done" rows={[...undone.values()]}>
        {(row) =>
          isUndone(row) ? <MarkDone row={row} isReady={docket.isReady} /> : <b class="mark">Done</b>
        }
      </Rows>
      <Rows title="Standing" rows={sitting.standing} />
      <Rows title="Done" rows={sitting.done.filter(({ key }) => !undone.has(key)).toReversed()} />
      {sitting.shortfalls.length > 0 && (
        <p class="notice">{["Could not be read:", ...sitting.shortfalls].join("\n")}</p>
      )}
    </div>
  );
}

function Rows(props: { title: string; rows: RowView[]; children?: (row: RowView) => VNode }): VNode | null {
  if (props.rows.length === 0) return null;
  return (
    <section class="rows" aria-label={props.title}>
      <h2>{props.title}</h2>
      <ul>
        {props.rows.map((row) => (
          <li key={row.key}>
            <span class="number">{row.number}</span>
            <div>
              <bdi>{row.text}</bdi>
              <bdi class="remark">{row.remark}</bdi>
            </div>
            {props.children?.(row)}
          </li>
        ))}
      </ul>
    </section>
  );
}

function MarkDone({ row, isReady }: { row: RowView; isReady: boolean }): VNode {
  const [fault, setFault] = useState("");
  const mark = (): Promise<void> =>
    markDone(row.key).then(
      ({ applied, message }) => setFault(applied ? "" : message),
      ({ message }: Error) => setFault(message),
    );
  return (
    <>
      <button type="button" disabled={!isReady} onClick={mark}>
        Mark done
      </button>
      {fault && <p class="notice">{fault}</p>}
    </>
  );
}
