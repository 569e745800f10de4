import { openFiles } from "../src/files/storage.ts";
import { storageContract } from "./contract.ts";

storageContract("files", (box) => openFiles(() => {}, box.fleet));
