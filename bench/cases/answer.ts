// A person's side of questions that agents have asked, through both binaries.
import { againstNode, type Case, type Figure, timeCommand } from "../measure.ts";
import { askMany, saveFleet, showBrief, startSession } from "../questions.ts";

const BRIEFS = [["watchbill"], ["prepare-sitting", "brief"]];

export const measure: Case = async (box) => {
  const figures: Figure[] = [];
  let open = 0;
  const openUpTo = async (count: number): Promise<void> => {
    await askMany(box, count - open);
    open = showBrief(box).length;
    if (open !== count) throw new Error(`the brief lists ${open} of ${count} questions`);
  };
  const briefs = async (limit: number, rounds: number): Promise<void> => {
    for (const command of BRIEFS) {
      const sample = (): number => timeCommand(box, command, { prints: RegExp(`^### ${open}\\b`, "m") });
      figures.push(await againstNode(box, `${command.join(" ")}: ${open} open`, limit, sample, rounds));
    }
    const onTerminal = (): number =>
      timeCommand(box, ["script", "-qec", "watchbill", "/dev/null"], { prints: /questions for you/ });
    figures.push(
      await againstNode(box, `watchbill, on a terminal: ${open} open`, undefined, onTerminal, rounds),
    );
  };
  const answers = async (count: number, limit: number, rounds: number): Promise<void> => {
    const restore = saveFleet(box);
    const tokens = Array.from({ length: count }, (_, index) => `${index + 1}=A`);
    for (const program of ["watchbill", "prepare-sitting"]) {
      const sample = (): number => {
        restore();
        return timeCommand(box, [program, "answer", ...tokens], { prints: /"applied"/ });
      };
      figures.push(await againstNode(box, `${program} answer: ${count} of ${open}`, limit, sample, rounds));
    }
    restore();
  };

  startSession(box);
  await openUpTo(50);
  await briefs(2.5, 21);
  await answers(1, 3, 21);
  await openUpTo(100);
  await answers(100, 30, 5);
  await openUpTo(1000);
  await briefs(8, 11);
  return figures;
};
