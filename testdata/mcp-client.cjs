// Usage: node client.cjs BINARY '{"tool": {arguments}, ...}'
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main(command, calls) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
  // Once the tools are listed, the client holds each answer to its output schema.
  const { tools } = await client.listTools();
  const onprogress = ({ message }) => console.log("progress:", message);
  for (const { name } of tools) {
    const answer = await client.callTool({ name, arguments: calls[name] }, undefined, { onprogress });
    console.log(name, answer.isError ? answer.content[0].text : "answered");
  }
  await client.close();
}

main(process.argv[2], JSON.parse(process.argv[3]));
