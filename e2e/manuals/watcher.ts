import { stepsOf } from "./agent.ts";

export const playbook = (name, ...steps) => stepsOf(`escalation-watcher/${name}.md`, ...steps);

export const SKILL = playbook("SKILL", "start", "next", "brief", "stop");
