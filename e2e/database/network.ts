// A network that exists only inside namespaces of the test's own: a switch, with a cable to each host.
import { onTestFinished } from "vitest";

export const SERVER_ADDRESS = "10.0.0.1";

export async function network(box) {
  const hold = async (command) => {
    const [program, ...args] = command;
    const holder = box.start(program, [...args, "sh", "-c", "echo ready; exec cat"]);
    await holder.printed(/ready/);
    onTestFinished(() => holder.killGroup());
    return holder.pid;
  };
  const enter = (pid, ...more) => [
    "nsenter",
    "--preserve-credentials",
    "--user",
    "--net",
    ...more,
    `--target=${pid}`,
  ];
  const shell = async ([program, ...args], script) => {
    const { exitCode, stderr } = await box.run(program, [...args, "sh", "-ec", script]);
    if (exitCode !== 0) throw new Error(`${script}: ${stderr}`);
  };
  // Without a hardware address of its own, a bridge takes a new one when a cable is pulled.
  const inSwitch = enter(await hold(["unshare", "--map-root-user", "--net"]));
  await shell(
    inSwitch,
    `ip link set lo up; ip link add switch address 02:00:00:00:00:01 type bridge; ip address add ${SERVER_ADDRESS}/24 dev switch; ip link set switch up`,
  );
  let hosts = 1;
  return {
    /** The server refuses to run as root, even in a namespace. */
    forServer: [...inSwitch, "unshare", "--map-user=1000", "--map-group=1000"],
    async addHost(name) {
      const number = ++hosts;
      const pid = await hold([...inSwitch, "unshare", "--net", "--uts"]);
      const within = enter(pid, "--uts");
      await shell(
        inSwitch,
        `ip link add ${name} type veth peer name eth0 netns ${pid}; ip link set ${name} master switch up`,
      );
      await shell(
        within,
        `hostname ${name}; ip link set lo up; ip address add 10.0.0.${number}/24 dev eth0; ip link set eth0 up`,
      );
      return {
        within,
        /** Its link stays up, so its packets vanish without an error. */
        cut: () => shell(inSwitch, `ip link set ${name} nomaster`),
        heal: () => shell(inSwitch, `ip link set ${name} master switch`),
      };
    },
  };
}
