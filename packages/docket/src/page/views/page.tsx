import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Docket } from "../state/docket.ts";
import { Card } from "./card.tsx";
import { List } from "./list.tsx";
import { Overview } from "./overview.tsx";
import { StatusBar } from "./status-bar.tsx";

export interface Props {
  docket: Docket;
}

export function Page({ docket }: Props): VNode {
  const { sitting, current, connectionFault, isListOpen } = docket;
  const waiting = docket.list.all().filter(docket.isOpen).length;
  useLayoutEffect(() => {
    document.title = waiting === 0 ? "Docket" : `(${waiting}) Docket`;
  }, [waiting]);
  useLayoutEffect(() => {
    if (sitting) history.replaceState(null, "", current?.fragment ?? ".");
  }, [current?.key]);
  const fault = connectionFault
    ? `${connectionFault} This page may be out of date.`
    : sitting?.shortfalls[0] && `Some questions may be missing: ${sitting.shortfalls[0]}`;

  return (
    <div class="page" data-view={isListOpen ? "list" : "question"}>
      <header class="masthead">
        <h1>Docket</h1>
        <p class="tally">{waiting > 0 && `${waiting} waiting`}</p>
        <p class="fault clamped" role="alert" title={fault}>
          {fault}
        </p>
        <button type="button" class="list-toggle" onClick={() => (docket.isListOpen = !isListOpen)}>
          {isListOpen ? "Back" : "All questions"}
        </button>
      </header>
      {sitting && <List docket={docket} sitting={sitting} />}
      <main>
        {sitting && current && <Card key={current.key} docket={docket} question={current} />}
        {sitting && !current && <Overview docket={docket} sitting={sitting} />}
      </main>
      <StatusBar docket={docket} />
    </div>
  );
}
