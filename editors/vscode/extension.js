// Starts ptx-lsp, which does all the work.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("ptx").get("server");

  client = new LanguageClient("ptx", "PTX", { command }, { documentSelector: [{ language: "ptx" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
