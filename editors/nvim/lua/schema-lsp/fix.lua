-- Fix-all. It blocks, so that a write which follows sees the fixed text.

local server = require("schema-lsp.server")

local M = {}

local TIMEOUT_MS = 5000

local function request(client, buffer, method, params)
  local response, failure = client:request_sync(method, params, TIMEOUT_MS, buffer)
  if not response or response.err then
    return nil, response and response.err.message or failure or "the server has stopped"
  end
  return response.result
end

---@param edit lsp.WorkspaceEdit?
---@param failure string?
local function finish(client, edit, failure)
  if edit then
    vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
  elseif failure then
    server.notify("nothing was fixed: " .. failure, vim.log.levels.WARN)
  end
end

---@param buffer integer
function M.on_request(buffer)
  local client = server.require_client(buffer)
  if not client then
    return
  end
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  local fixes, failure = request(client, buffer, "schema-lsp/safeFixes", params)
  if fixes and fixes.reason then
    return server.notify(fixes.reason)
  end
  finish(client, fixes and fixes.edit, failure or "this buffer holds no schema")
end

---@param buffer integer
function M.on_save(buffer)
  local client = server.client(buffer)
  -- Code is never fixed on save, so its save does not wait for the server.
  if not client or server.is_code(buffer) then
    return
  end
  local start = { line = 0, character = 0 }
  -- The trigger tells the server to leave alone any schema that is not known to be meant for OpenAI.
  local trigger = vim.lsp.protocol.CodeActionTriggerKind.Automatic
  local actions, failure = request(client, buffer, "textDocument/codeAction", {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    range = { start = start, ["end"] = start },
    context = { diagnostics = {}, only = { "source.fixAll.schema-lsp" }, triggerKind = trigger },
  })
  local action = actions and actions[1]
  if action and not action.edit then
    action, failure = request(client, buffer, "codeAction/resolve", action)
  end
  finish(client, action and action.edit, failure)
end

return M
