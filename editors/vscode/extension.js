// Starts `folkways lsp` for knowledge bases, scenes and scripts.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = workspace.getConfiguration("folkways").get("path");
  const documentSelector = [
    { scheme: "file", language: "folkways" },
    { scheme: "file", pattern: "**/*.{yaml,yml,rhai}" },
  ];
  client = new LanguageClient("folkways", "Folkways", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
};

exports.deactivate = () => client?.stop();
