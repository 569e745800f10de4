import { readFileSync } from "node:fs";
import { askingWorkload } from "./asking/workload.ts";
import { runHistory, describeFailure } from "./history.ts";
import { nameOf } from "./operation.ts";
import { Workers } from "./workers.ts";
const workers = await Workers.build();
const cpu = (pid) => { const f = readFileSync(`/proc/${pid}/stat`,"utf8").split(") ")[1].split(" "); return [11,12,13,14].map(i=>f[i]*10); };
const kids = () => readFileSync(`/proc/${process.pid}/task/${process.pid}/children`,"utf8").trim().split(" ");
for (const s of ["p","q","r"]) {
console.log("self", cpu(process.pid));
const h = await runHistory((x)=>{const w=askingWorkload(x); const l=w.lastBursts; w.lastBursts=()=>{for (const k of kids()) try{console.log(readFileSync(`/proc/${k}/cmdline`,"utf8").slice(-24).replaceAll("\0"," "), cpu(k), /VmRSS.*/.exec(readFileSync(`/proc/${k}/status`,"utf8"))[0])}catch{}; console.log(x.box.read(x.box.fleet,"sitting/ledger.json").length); return l()}; return w}, { seed: s, bursts: 125, rates:{kill:0,fresh:0,stop:0.15}, workers });
if (h.violations.length) console.log(describeFailure(h));
}
console.log("self", cpu(process.pid));
workers.dispose();
