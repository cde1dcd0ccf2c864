-- Runs each test in a Neovim of its own, and prints `ok` or `not ok` for it.

local Editor = require("editor")

local M = { has_failed = false, eventually = Editor.eventually }

function M.test(name, body)
  local editor = Editor.start()
  local passed, failure = pcall(function()
    body(editor)
    local last_error = editor:lua("return vim.v.errmsg")
    assert(last_error == "", last_error)
  end)
  editor:quit()
  io.stdout:write(passed and ("ok - %s\n"):format(name) or ("not ok - %s\n  %s\n"):format(name, failure))
  M.has_failed = M.has_failed or not passed
end

function M.contains(text, part)
  assert(text:find(part, 1, true), ("expected %q in:\n%s"):format(part, text))
end

function M.lacks(text, part)
  assert(not text:find(part, 1, true), ("expected no %q in:\n%s"):format(part, text))
end

return M
