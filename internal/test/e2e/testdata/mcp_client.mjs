// Lists the server's tools with the official TypeScript SDK, makes the calls given as JSON, and prints it all.
import { createRequire } from "node:module";

const [nodeModules, command, calls] = process.argv.slice(2);
const require = createRequire(nodeModules + "/");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
const { tools } = await client.listTools();
const results = {};
for (const [name, args] of Object.entries(JSON.parse(calls))) {
  results[name] = await client.callTool({ name, arguments: args });
}
await client.close();
console.log(JSON.stringify({ tools, results }));
