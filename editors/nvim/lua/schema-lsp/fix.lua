-- Fix-all. It blocks, so that a write which follows sees the fixed text.

local server = require("schema-lsp.server")

local M = {}

local TIMEOUT_MS = 5000
local Trigger = vim.lsp.protocol.CodeActionTriggerKind

local function request(client, buffer, method, params)
  local response, failure = client:request_sync(method, params, TIMEOUT_MS, buffer)
  if not response or response.err then
    return nil, response and response.err.message or failure or "the server has stopped"
  end
  return response.result
end

---@return boolean fixed, string? failure
local function fix_all(client, buffer, trigger)
  local start = { line = 0, character = 0 }
  local actions, failure = request(client, buffer, "textDocument/codeAction", {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    range = { start = start, ["end"] = start },
    context = { diagnostics = {}, only = { "source.fixAll.schema-lsp" }, triggerKind = trigger },
  })
  local action = actions and actions[1]
  if action and not action.edit then
    action, failure = request(client, buffer, "codeAction/resolve", action)
  end
  if action then
    vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
  end
  if failure then
    server.notify("nothing was fixed: " .. failure, vim.log.levels.WARN)
  end
  return action ~= nil, failure
end

---@param buffer integer
function M.on_request(buffer)
  local client = server.require_client(buffer)
  if not client then
    return
  end
  local fixed, failure = fix_all(client, buffer, Trigger.Invoked)
  if not fixed and not failure then
    server.notify("there is no safe fix to apply")
  end
end

--- The trigger tells the server to leave alone any schema that is not known to be meant for OpenAI.
---@param buffer integer
function M.on_save(buffer)
  local client = server.client(buffer)
  if client then
    fix_all(client, buffer, Trigger.Automatic)
  end
end

return M
