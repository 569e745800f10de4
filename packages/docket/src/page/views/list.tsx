import type { QuestionView, SittingView } from "@watchbill/questions/view/view";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { focusOn } from "../keyboard.ts";
import type { Docket, Status } from "../state/docket.ts";
import type { Row } from "../state/question-list.ts";
import type { Props } from "./page.tsx";

const MARKS: Readonly<Record<Status, string>> = {
  open: "",
  held: "sending",
  sending: "sending",
  sent: "sent",
  unconfirmed: "not confirmed",
  closed: "closed",
};

export function List({ docket, sitting }: Props & { sitting: SittingView }): VNode {
  const { list, current } = docket;
  const groups = list.groups();
  const projects = list.projects();
  useLayoutEffect(() => {
    document.querySelector(".row[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current?.key]);
  const pin = (isPinned: boolean): void => {
    list.pin(isPinned);
    docket.redraw();
  };

  return (
    <nav aria-label="Questions">
      <div class="filters">
        <input
          type="search"
          placeholder="Search"
          aria-label="Search"
          value={list.search}
          onInput={(event) => docket.filter({ search: event.currentTarget.value })}
        />
        <select
          aria-label="Project"
          onInput={(event) => {
            docket.filter({ project: projects[event.currentTarget.selectedIndex - 1] });
            focusOn(".reading");
          }}
        >
          <option selected={list.project === undefined}>All projects</option>
          {projects.map((project) => (
            <option key={project} selected={project === list.project}>
              {project}
            </option>
          ))}
        </select>
      </div>
      <div class="groups" onPointerEnter={() => pin(true)} onPointerLeave={() => pin(false)}>
        {groups.map(({ title, rows }) => (
          <section key={title}>
            <h2>
              <bdi>{title}</bdi> <small>{rows.flat().filter(docket.isOpen).length || ""}</small>
            </h2>
            {rows.map((row) => (
              <ListRow key={row[0].key} docket={docket} row={row} />
            ))}
          </section>
        ))}
      </div>
      <button type="button" class="to-overview" aria-current={!current} onClick={() => show(docket)}>
        {sitting.undone.length > 0 ? `Answered, not yet done: ${sitting.undone.length}` : "Standing and done"}
      </button>
    </nav>
  );
}

function ListRow({ docket, row }: Props & { row: Row }): VNode {
  const question = row.find(docket.isOpen) ?? row[0];
  const status = docket.statusOf(question);
  const isCurrent = row.some(({ key }) => key === docket.current?.key);
  return (
    <button
      type="button"
      class="row"
      data-state={status}
      data-badge={question.badge}
      aria-current={isCurrent}
      onClick={() => show(docket, question)}
    >
      <span class="number">{question.number}</span>
      <bdi class="clamped">{question.question}</bdi>
      <span class="mark">{MARKS[status] || (row.length > 1 && `×${row.filter(docket.isOpen).length}`)}</span>
    </button>
  );
}

export function show(docket: Docket, question?: QuestionView): void {
  docket.isListOpen = false;
  docket.open(question);
  docket.redraw();
  focusOn(".reading");
}
